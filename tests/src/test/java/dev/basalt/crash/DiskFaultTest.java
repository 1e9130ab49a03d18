package dev.basalt.crash;

import static dev.basalt.crash.Contents.bytes;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.Basalt;
import dev.basalt.Durability;
import dev.basalt.Harness;
import dev.basalt.Snapshot;
import dev.basalt.core.testing.ManualClock;
import dev.basalt.core.testing.SimulatedDirectory;
import dev.basalt.core.testing.SimulatedDirectory.Loss;
import dev.basalt.core.testing.SimulatedDirectory.Op;
import dev.basalt.model.StorageException;
import dev.basalt.store.Settings;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@ExtendWith(QuietLog.class)
class DiskFaultTest {
    enum Fault {
        /** One call fails, of whatever kind. */
        ONCE(EnumSet.allOf(Op.class)),
        /** Whatever needs space fails, until the caller has seen an error. */
        FULL(EnumSet.of(Op.CREATE, Op.RESERVE, Op.WRITE, Op.SYNC_FILE)),
        /** Every call fails, as when the disk drops out, until the caller has seen an error. */
        GONE(EnumSet.allOf(Op.class));

        @SuppressWarnings("ImmutableEnumChecker") // Never changed.
        final Set<Op> strikes;

        Fault(Set<Op> strikes) {
            this.strikes = strikes;
        }
    }

    /** Fails from the n-th call that the fault can strike. */
    private static final class Injector implements SimulatedDirectory.Hook {
        final Fault fault;
        final int firstCall;
        final AtomicInteger calls = new AtomicInteger();
        volatile boolean lifted;
        volatile boolean mayLeaveFiles;

        Injector(Fault fault, int firstCall) {
            this.fault = fault;
            this.firstCall = firstCall;
        }

        @Override
        public boolean fails(Op op, String name) {
            if (lifted || !fault.strikes.contains(op) || calls.getAndIncrement() < firstCall) {
                return false;
            }
            lifted = fault == Fault.ONCE;
            mayLeaveFiles |= op == Op.DELETE || op == Op.RENAME || op == Op.SYNC_DIRECTORY;
            return true;
        }
    }

    private final History history = new History(Harness.seed(), 1);
    private final Random random = new Random(Harness.seed());
    private int errorsSeen;

    @ParameterizedTest
    @CsvSource({"SYNC, 0", "SYNC, 2", "BUFFERED, 0", "BUFFERED, 2"})
    void aFaultAtAnyFileOperationGivesATypedErrorAndLosesNothing(Durability durability, int backgroundThreads) {
        int stride = Harness.scaled(50, 1);
        int runs = 0;
        for (Fault fault : Fault.values()) {
            boolean struck = true;
            for (int call = random.nextInt(stride); struck; call += stride) {
                Injector injector = new Injector(fault, call);
                Stores.at(fault + " at call " + call, () -> play(injector, Stores.tiny(durability, backgroundThreads)));
                struck = injector.calls.get() > call;
                runs += struck ? 1 : 0;
            }
        }
        System.out.println(durability + ", " + backgroundThreads + " background threads: " + runs + " faults");
        assertTrue(errorsSeen > runs / 2, "only " + errorsSeen + " of " + runs + " faults reached the caller");
    }

    private void play(Injector injector, Settings settings) {
        SimulatedDirectory disk = new SimulatedDirectory();
        disk.setHook(injector);
        Player player = new Player(history, disk, settings);
        boolean going = true;
        boolean cutAfterFault = false;
        while (going && player.hasNext()) {
            try {
                player.step();
            } catch (StorageException e) {
                Stores.assertNames("simulated", e.getMessage());
                errorsSeen++;
                going = goesOn(player, injector);
            }
            if (!cutAfterFault && injector.calls.get() > injector.firstCall) {
                // At once, because a later flush would hide a failed sync that had passed for a good one.
                cutAfterFault = true;
                int least = player.leastSteps(Loss.DROP);
                assertRecovers(disk.afterPowerCut(Loss.DROP, random), least, player.mostSteps());
            }
        }
        injector.lifted = true;
        try {
            player.close();
        } catch (StorageException e) {
            assertFalse(settings.syncsEveryWrite(), () -> "a synced store has nothing to lose on closing: " + e);
        }
        disk.setHook((_, _) -> false);
        assertEquals(0, disk.openCount());
        if (!injector.mayLeaveFiles) {
            Stores.assertNoStrayDataFiles(disk);
        }
        assertRecovers(disk.afterPowerCut(Loss.REORDER, random), player.leastSteps(Loss.REORDER), player.mostSteps());
        assertRecovers(disk, player.acknowledged(), player.mostSteps());
    }

    /** After an error, reads show just what was acknowledged, and the store either works again or says why not. */
    private boolean goesOn(Player player, Injector injector) {
        if (player.db() != null) {
            // Without the tags, whose files are opened only when they are read.
            try (Snapshot now = player.db().snapshot()) {
                assertEquals(history.after(player.acknowledged()).headMap(Contents.TAGS), Contents.of(now));
            }
        }
        injector.lifted = true;
        assertShowsAcknowledged(player);
        if (player.kind() == History.Kind.CLOSE) {
            return false;
        }
        try {
            player.step();
            return true;
        } catch (StorageException refusal) {
            assertTrue(player.db().stats().failure().isPresent(), refusal::toString);
            Stores.assertNames("reopened", refusal.getMessage());
            assertShowsAcknowledged(player);
            return false;
        }
    }

    private void assertShowsAcknowledged(Player player) {
        if (player.db() != null) {
            assertEquals(history.after(player.acknowledged()), Contents.of(player.db()));
        }
    }

    private void assertRecovers(SimulatedDirectory disk, int leastSteps, int mostSteps) {
        try (Basalt db = Stores.open(disk)) {
            Map<String, String> found = Contents.of(db);
            history.assertIsPrefix(found, leastSteps, mostSteps);
            // What a failed sync left in the page cache alone has now been shown, so it must be on the disk.
            assertEquals(found, Contents.of(Stores.cut(disk, Loss.DROP)));
            db.table("later").put(bytes("key"), bytes("value"));
        }
        Stores.assertSound(disk);
        Stores.assertNoStrayDataFiles(disk);
    }

    @Test
    void backgroundWorkBacksOffOnAFullDiskAndCatchesUpWhenThereIsSpace() throws InterruptedException {
        SimulatedDirectory disk = new SimulatedDirectory();
        ManualClock clock = new ManualClock();
        BlockingQueue<Long> attempts = new LinkedBlockingQueue<>();
        try (Basalt db = Harness.open(disk, new Settings(true, false, 1 << 18, 1 << 20, 4, 2, clock))) {
            db.table("t").put(bytes("key"), bytes("value"));
            disk.setHook((op, name) -> op == Op.WRITE && name.endsWith(".sst") && attempts.add(System.nanoTime()));
            clock.advance(Duration.ofSeconds(1));

            // Only lower bounds, which a slow machine cannot break. The threads look for work every millisecond.
            long first = attempts.take();
            long second = attempts.take();
            assertTrue(second - first >= Duration.ofMillis(100).toNanos());
            assertTrue(attempts.take() - second >= Duration.ofMillis(200).toNanos());
            Stores.assertNames(".sst", db.stats().failure().orElseThrow());
            assertArrayEquals(bytes("value"), db.table("t").get(bytes("key")));

            disk.setHook((_, _) -> false);
            while (!Stores.files(disk, ".wal").isEmpty() || db.stats().failure().isPresent()) {
                Thread.sleep(10);
            }
        }
        Stores.assertNoStrayDataFiles(disk);
        assertEquals("value", Contents.of(disk).get("t/key/value"));
    }
}
