package dev.basalt.crash;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assertions.fail;

import dev.basalt.Basalt;
import dev.basalt.Durability;
import dev.basalt.Harness;
import dev.basalt.core.io.Directory;
import dev.basalt.core.testing.ManualClock;
import dev.basalt.core.testing.SimulatedDirectory;
import dev.basalt.model.BasaltException;
import dev.basalt.report.StoreStats;
import dev.basalt.report.TableReport;
import dev.basalt.store.Settings;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Tiny stores on a simulated disk, and what every test of them checks. */
final class Stores {
    private static final long BUDGET_BYTES = 16 << 10;
    private static final long FILE_BYTES = 2 << 10;

    private Stores() {}

    static Settings tiny(Durability durability, int backgroundThreads) {
        return new Settings(
                durability == Durability.SYNC,
                false,
                BUDGET_BYTES,
                FILE_BYTES,
                60_000,
                backgroundThreads,
                new ManualClock());
    }

    /** Flushes only when asked, or when it closes. */
    static Settings roomy() {
        return new Settings(true, false, 1 << 18, 1 << 20, 60_000, 0, new ManualClock());
    }

    static Settings readOnly() {
        return new Settings(true, true, 1 << 18, 1 << 20, 60_000, 0, new ManualClock());
    }

    static Basalt open(Directory directory) {
        return Harness.open(directory, roomy());
    }

    /** What the death of the process would leave. */
    static SimulatedDirectory copy(SimulatedDirectory disk) {
        return cut(disk, SimulatedDirectory.Loss.KEEP);
    }

    static SimulatedDirectory cut(SimulatedDirectory disk, SimulatedDirectory.Loss loss) {
        return disk.afterPowerCut(loss, new Random(Harness.seed()));
    }

    /** Every file with its bytes, for comparing. */
    static Map<String, ByteBuffer> image(SimulatedDirectory disk) {
        return disk.list().stream()
                .collect(Collectors.toMap(name -> name, name -> ByteBuffer.wrap(disk.contents(name))));
    }

    static List<String> files(Directory disk, String... extensions) {
        return disk.list().stream()
                .filter(name -> Stream.of(extensions).anyMatch(name::endsWith))
                .sorted()
                .toList();
    }

    static List<String> listedFiles(Basalt db, String table) {
        return db.inspect(table).ranges().stream()
                .map(TableReport.Range::file)
                .distinct()
                .sorted()
                .toList();
    }

    static void flip(SimulatedDirectory disk, String name, int offset, int mask) {
        byte[] bytes = disk.contents(name);
        bytes[offset] ^= (byte) mask;
        disk.put(name, bytes);
    }

    static void assertSound(Directory disk) {
        assertEquals(List.of(), Harness.verify(disk).problems());
    }

    static void assertNoStrayDataFiles(Directory disk) {
        try (Basalt db = Harness.open(disk, readOnly())) {
            StoreStats stats = db.stats();
            List<String> found = files(disk, ".sst", ".stripes", ".scratch");
            long bytes = 0;
            for (String name : found) {
                try (Directory.InputFile file = disk.open(name)) {
                    assertTrue(file.size() > 0, name);
                    bytes += file.size();
                }
            }
            assertEquals(
                    stats.rowFileBytes()
                            + stats.columnFileBytes()
                            + stats.tags().heldFileBytes(),
                    bytes,
                    found::toString);
        }
    }

    /** Opening fails with an error that names the file, and changes nothing. */
    static <T extends BasaltException> T assertRefused(SimulatedDirectory disk, Class<T> error, String file) {
        Map<String, ByteBuffer> before = image(disk);
        assertNames(
                file, assertThrows(error, () -> Harness.open(disk, readOnly())).getMessage());
        T refusal = assertThrows(error, () -> open(disk));
        assertNames(file, refusal.getMessage());
        assertEquals(before, image(disk));
        assertEquals(0, disk.openCount());
        return refusal;
    }

    static void assertNames(String file, String message) {
        assertTrue(message.contains(file), () -> "\"" + message + "\" does not name " + file);
    }

    /** Runs a check, and says where it was if it fails. */
    static void at(String place, Runnable check) {
        try {
            check.run();
        } catch (RuntimeException | AssertionError e) {
            fail(place + " (seed " + Harness.seed() + "): " + e, e);
        }
    }
}
