package dev.basalt.crash;

import static dev.basalt.crash.Contents.bytes;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.Basalt;
import dev.basalt.Durability;
import dev.basalt.Harness;
import dev.basalt.core.testing.SimulatedDirectory;
import dev.basalt.core.testing.SimulatedDirectory.Loss;
import dev.basalt.core.testing.SimulatedDirectory.Op;
import dev.basalt.store.Settings;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@ExtendWith(QuietLog.class)
class PowerLossTest {
    /** A cut before any other call leaves what a cut before the next of these does. */
    static final Set<Op> CHANGES = EnumSet.complementOf(EnumSet.of(Op.LIST, Op.OPEN, Op.READ, Op.MAP));

    private static final int CRASHES_PER_CRASHED_RECOVERY = 60;

    private record Crash(String place, SimulatedDirectory disk, int leastSteps, int mostSteps) {}

    private final Random random = new Random(Harness.seed());
    private final Set<String> reached = ConcurrentHashMap.newKeySet();
    private History history;
    private Settings settings;
    private int crashes;
    private int crashesInRecovery;

    @ParameterizedTest
    @EnumSource
    void aPowerCutAtAnyFileOperationLosesNoAcknowledgedWriteAndSplitsNoBatch(Durability durability) {
        settings = Stores.tiny(durability, 0);
        for (int i = 0; i < Harness.scaled(1, 2); i++) {
            history = new History(Harness.seed() + i, Harness.scaled(1, 3));
            crashEverywhere();
        }
        System.out.println(durability + ": " + crashes + " power cuts, and " + crashesInRecovery + " more in recovery");

        assertReached(
                "CREATION", "CREATE MANIFEST.new", "SYNC_FILE MANIFEST.new", "RENAME MANIFEST.new", "SYNC_DIRECTORY ");
        assertReached("COMMIT", "CREATE .wal", "RESERVE .wal", "WRITE .wal", "SYNC_FILE .wal", "SYNC_DIRECTORY ");
        assertReached("SCHEMA", "WRITE MANIFEST.new", "RENAME MANIFEST.new");
        for (String phase : List.of("FLUSH", "CLOSE", "RECOVERY")) {
            assertReached(phase, "CREATE .sst", "WRITE .sst", "SYNC_FILE .sst", "RENAME MANIFEST.new", "DELETE .wal");
        }
        assertReached("COMPACT", "SYNC_FILE .sst", "RENAME MANIFEST.new", "DELETE .sst");
        assertReached("COOL", "CREATE .stripes", "WRITE .stripes", "SYNC_FILE .stripes", "DELETE .sst");
        assertReached("INGEST", "CREATE .scratch", "SYNC_FILE .stripes", "SYNC_FILE .sst", "RENAME MANIFEST.new");
        assertReached("INDEX", "SYNC_FILE .sst", "RENAME MANIFEST.new");
        assertReached("TAG", "RENAME MANIFEST.new");
        assertReached("RESTORE", "RENAME MANIFEST.new", "DELETE .sst");
        assertTrue(crashes >= Harness.scaled(300, 5000), crashes + " power cuts");
    }

    private void crashEverywhere() {
        SimulatedDirectory disk = new SimulatedDirectory();
        Player player = new Player(history, disk, settings);
        Queue<Crash> pending = new ConcurrentLinkedQueue<>();
        Consumer<String> cut = place -> {
            for (Loss loss : losses()) {
                // A buffered log syncs on a thread of its own, so the player may move on meanwhile.
                int least = player.leastSteps(loss);
                pending.add(new Crash(loss + " " + place, disk.afterPowerCut(loss, random), least, player.mostSteps()));
            }
        };
        disk.setHook(before(
                () -> player.acknowledged() == 0 ? "CREATION" : player.kind().name(), cut));
        while (player.hasNext()) {
            player.step();
            cut.accept("between steps");
            for (Crash crash = pending.poll(); crash != null; crash = pending.poll()) {
                check(crash, ++crashes % CRASHES_PER_CRASHED_RECOVERY == 0);
            }
        }
    }

    private List<Loss> losses() {
        List<Loss> all = new ArrayList<>(List.of(Loss.values()));
        Collections.shuffle(all, random);
        return all.subList(0, Harness.scaled(1, all.size()));
    }

    private SimulatedDirectory.Hook before(Supplier<String> phase, Consumer<String> cut) {
        return (op, name) -> {
            if (CHANGES.contains(op)) {
                reached.add(phase.get() + " " + op + " " + name.replaceAll("\\d", ""));
                cut.accept("in " + phase.get() + " before " + op + " " + name);
            }
            return false;
        };
    }

    private void check(Crash crash, boolean crashAgain) {
        List<Crash> again = new ArrayList<>();
        SimulatedDirectory disk = crash.disk;
        if (crashAgain) {
            disk.setHook(before(
                    () -> "RECOVERY",
                    place -> losses().forEach(loss -> again.add(new Crash(
                            crash.place + ", then " + loss + " " + place,
                            disk.afterPowerCut(loss, random),
                            crash.leastSteps,
                            crash.mostSteps)))));
        }
        Stores.at(crash.place + " after " + crash.leastSteps + " steps", () -> assertRecovers(crash));
        crashesInRecovery += again.size();
        again.forEach(next -> check(next, false));
    }

    private void assertRecovers(Crash crash) {
        SimulatedDirectory disk = crash.disk;
        Map<String, String> found;
        SimulatedDirectory cutAgain;
        try (Basalt db = Harness.open(disk, settings)) {
            disk.setHook((_, _) -> false);
            found = Contents.of(db);
            history.assertIsPrefix(found, crash.leastSteps, crash.mostSteps);
            Stores.assertSound(disk);
            db.sync();
            db.table("later").put(bytes("key"), bytes("value"));
            db.sync();
            cutAgain = disk.afterPowerCut(Loss.REORDER, random);
        }
        assertEquals(0, disk.openCount());
        Stores.assertNoStrayDataFiles(disk);
        assertEquals(List.of(), Stores.files(disk, ".wal", ".new"));
        found.putAll(Map.of("later", Contents.BYTE_COLUMNS, "later/key/value", "value"));
        assertEquals(found, Contents.of(cutAgain));
    }

    private void assertReached(String phase, String... operations) {
        for (String operation : operations) {
            assertTrue(reached.contains(phase + " " + operation), "no cut in " + phase + " before " + operation);
        }
    }
}
