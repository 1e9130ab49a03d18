package dev.basalt.history;

import static dev.basalt.history.Rig.KIB;
import static dev.basalt.history.Rig.MIB;
import static dev.basalt.history.Rig.key;
import static dev.basalt.history.Rig.range;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.Harness;
import dev.basalt.model.Filter;
import dev.basalt.model.TableOptions;
import dev.basalt.model.TableOptions.LayoutPolicy;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What compaction and cooling do without being asked, and what it costs. */
class CompactionTest {
    private static final int ROWS = 20_000;
    private static final int ROW_BYTES = 64;

    private static Rig rig(int threads) {
        return new Rig(256 * KIB, 256 * KIB, threads);
    }

    private static void assertBelow(double limit, double actual, String what) {
        assertTrue(actual < limit, what + " came to " + actual + " with seed " + Harness.seed());
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2})
    void coldRangesBecomeStripesWhileAHotOneStaysRows(int threads) {
        try (Rig rig = rig(threads)) {
            rig.put(0, ROWS);
            for (int tick = 0; tick < 20; tick++) {
                rig.put(9000, 10_000);
                rig.tick();
            }
            assertTrue(rig.isCold(0) && rig.isCold(8000) && rig.isCold(11_000) && rig.isCold(ROWS - 1));
            assertFalse(IntStream.of(9100, 9500, 9900).anyMatch(rig::isCold));
            rig.idle(3);
            assertEquals(1, rig.db.stats().coldShare());
        }
    }

    @Test
    void backgroundThreadsCoolWithNoCallAtAll() throws InterruptedException {
        try (Rig rig = rig(2)) {
            rig.put(0, ROWS);
            while (rig.db.stats().coldShare() < 1) {
                rig.clock.advance(Rig.COLD_AFTER);
                Thread.sleep(20);
            }
            assertEquals(ROWS, Rig.count(rig.table, Filter.all()));
        }
    }

    @Test
    void stripesThatTurnHotBecomeRowsAgain() {
        try (Rig rig = rig(0)) {
            rig.put(0, ROWS);
            rig.db.cool();
            for (int tick = 0; tick < 20; tick++) {
                rig.put(6000, 12_000);
                rig.tick();
            }
            assertFalse(rig.isCold(9000));
            assertTrue(rig.isCold(0) && rig.isCold(ROWS - 1));
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aTrickleOfWritesCools(boolean inOrder) {
        try (Rig rig = new Rig(64 * KIB, 64 * MIB, 0)) {
            for (int i = 0; i < 3000; i++) {
                rig.table.put(key(inOrder ? i : rig.random.nextInt(1 << 30)), rig.value());
                if (i % 3 == 0) {
                    rig.tick();
                }
            }
            assertBelow(0.2, 1 - rig.db.stats().coldShare(), "the share in rows");
            assertBelow(20, rig.files().size(), "files");
            assertBelow(30, rig.compactedBytes() / (3000.0 * ROW_BYTES), "rewrites");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aRangeBusyWithGetsStaysRowsUnlessTheTableIsScannedByColumn(boolean scanned) {
        try (Rig rig = rig(0)) {
            rig.put(0, ROWS);
            for (int tick = 0; tick < 10; tick++) {
                for (int get = 0; get < 20_000; get++) {
                    assertNotNull(rig.table.get(key(9450 + get % 100)));
                }
                if (scanned) {
                    assertEquals(ROWS, Rig.count(rig.table, Filter.all()));
                }
                rig.tick();
            }
            assertEquals(scanned, IntStream.range(9450, 9550).allMatch(rig::isCold));
            assertTrue(rig.isCold(0) && rig.isCold(ROWS - 1));
        }
    }

    @Test
    void aLoadInKeyOrderReachesTheBaseWithoutARewrite() {
        try (Rig rig = rig(0)) {
            rig.put(0, 5 * ROWS);
            rig.db.flush();
            rig.db.awaitIdle();
            assertEquals(0, rig.db.stats().upperRuns());
            assertEquals(0, rig.compactedBytes());
        }
    }

    /** Ways to leave at most a tenth of the rows alive. */
    enum Waste {
        EXPIRED,
        DELETED,
        RANGE_DELETED,
        TRUNCATED,
        SHRUNK
    }

    @ParameterizedTest
    @EnumSource
    void deadSpaceIsReclaimedWithoutBeingAsked(Waste waste) {
        for (boolean cold : List.of(false, true)) {
            try (Rig rig = rig(0)) {
                rig.db.configure("t", new TableOptions(cold ? LayoutPolicy.COLUMNS : LayoutPolicy.ROWS, false));
                for (int i = 0; i < ROWS; i++) {
                    rig.table.put(
                            key(i),
                            rig.value(),
                            waste == Waste.EXPIRED && i % 10 > 0 ? Duration.ofSeconds(5) : Duration.ofDays(1));
                }
                rig.idle(2);
                long full = rig.diskBytes();
                switch (waste) {
                    case EXPIRED -> {}
                    case DELETED ->
                        IntStream.range(0, ROWS).filter(i -> i % 10 > 0).forEach(i -> rig.table.delete(key(i)));
                    case RANGE_DELETED -> rig.table.delete(range(ROWS / 20, ROWS - ROWS / 20));
                    case TRUNCATED -> rig.db.truncateTable("t");
                    case SHRUNK -> IntStream.range(0, ROWS).forEach(i -> rig.table.put(key(i), new byte[0]));
                }
                rig.idle(5);
                assertBelow(waste == Waste.SHRUNK ? 0.4 : 0.15, (double) rig.diskBytes() / full, "the share left");
            }
        }
    }

    @Test
    void overwritesDoNotPileUp() {
        try (Rig rig = rig(0)) {
            rig.put(0, ROWS);
            for (int round = 0; round < 10; round++) {
                rig.random.ints(ROWS / 2, 0, ROWS).forEach(i -> rig.put(i, i + 1));
                assertBelow(2.2, (double) rig.diskBytes() / (ROWS * ROW_BYTES), "copies on disk");
            }
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {200, 1000})
    void steadyRandomInsertsLeaveMostlyStripesAtABoundedCost(int rowsPerTick) {
        try (Rig rig = rig(0)) {
            int rows = 3 * ROWS;
            for (int i = 1; i <= rows; i++) {
                rig.table.put(key(rig.random.nextInt(1 << 30)), rig.value());
                if (i % rowsPerTick == 0) {
                    rig.tick();
                }
            }
            assertBelow(0.3, 1 - rig.db.stats().coldShare(), "the share in rows");
            // Beside the rewrites that the writes pay for, an idle store allows itself one file for each coldAfter.
            double allowance = 256.0 * KIB * rows / rowsPerTick / 4;
            assertBelow(12, (rig.compactedBytes() - allowance) / (rows * ROW_BYTES), "rewrites");
            assertBelow(100, rig.files().size(), "files");
        }
    }

    /** A window's rows fill several memtables, and the table is never left alone. */
    @ParameterizedTest
    @CsvSource({"true, false, 4", "false, false, 5", "false, true, 2"})
    void aBusyTableBecomesMostlyColumnsSoonAndStaysSo(boolean inOrder, boolean scanned, int windows) {
        try (Rig rig = rig(0)) {
            int rowsPerTick = 1500;
            int ticks = 48;
            for (int tick = 1; tick <= ticks; tick++) {
                for (int i = 0; i < rowsPerTick; i++) {
                    rig.table.put(key(inOrder ? tick * rowsPerTick + i : rig.random.nextInt(1 << 30)), rig.value());
                }
                if (scanned) {
                    assertEquals(tick * rowsPerTick, Rig.count(rig.table, Filter.all()), 10);
                }
                rig.tick();
                if (tick >= 4 * windows) {
                    assertBelow(0.4, 1 - rig.db.stats().coldShare(), "at tick " + tick + ", the share in rows");
                }
            }
            assertBelow(0.2, 1 - rig.db.stats().coldShare(), "the share in rows");
            assertBelow(
                    inOrder ? 1.5 : 8, (double) rig.compactedBytes() / (ticks * rowsPerTick * ROW_BYTES), "rewrites");
        }
    }

    @Test
    void rowsThatAreOverwrittenStayRowsThoughTheTableIsScanned() {
        try (Rig rig = rig(0)) {
            rig.put(0, ROWS);
            for (int tick = 0; tick < 20; tick++) {
                rig.random.ints(ROWS / 8, 0, ROWS).forEach(i -> rig.put(i, i + 1));
                assertEquals(ROWS, Rig.count(rig.table, Filter.all()));
                rig.tick();
                assertBelow(0.01, rig.db.stats().coldShare(), "the share in stripes");
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"ascending", "descending", "random"})
    void filesStayFewUnderTinyFlushesAndShortLivedOpens(String order) {
        for (boolean reopening : List.of(false, true)) {
            try (Rig rig = new Rig(64 * KIB, 64 * MIB, 0)) {
                int most = 0;
                for (int i = 0; i < 300; i++) {
                    int number = switch (order) {
                        case "ascending" -> i;
                        case "descending" -> 1000 - i;
                        default -> i * 7919 % 1009;
                    };
                    rig.put(number, number + 1);
                    if (reopening) {
                        rig.reopen();
                    } else {
                        rig.db.flush();
                        rig.db.awaitIdle();
                    }
                    most = Math.max(most, rig.directory.list().size());
                }
                assertBelow(25, most, "files");
                assertEquals(300, Rig.count(rig.table, Filter.all()));
            }
        }
    }

    /** A loop of rewrites never returns from awaitIdle, and a slow one shows as bytes written while nothing changes. */
    @ParameterizedTest
    @EnumSource
    void compactionComesToRestAfterAnyHistory(LayoutPolicy layout) {
        try (Rig rig = new Rig(64 * KIB, 32 * KIB, 0)) {
            rig.db.configure("t", new TableOptions(layout, false));
            for (int round = 0; round < Harness.scaled(200, 10_000); round++) {
                int from = rig.random.nextInt(5000);
                int to = from + 1 + rig.random.nextInt(1 << rig.random.nextInt(11));
                switch (rig.random.nextInt(8)) {
                    case 0 -> rig.table.delete(range(from, to));
                    case 1 -> IntStream.range(from, to).forEach(i -> rig.table.delete(key(i)));
                    case 2 ->
                        IntStream.range(from, to)
                                .forEach(i -> rig.table.put(key(i), rig.value(), Duration.ofMillis(1 + i)));
                    case 3 -> rig.table.put(key(from), new byte[rig.random.nextInt(20) == 0 ? 5 * MIB : 40 * KIB]);
                    default -> rig.put(from, to);
                }
                rig.tick();
            }
            rig.idle(20);
            long written = rig.compactedBytes();
            rig.idle(20);
            assertEquals(written, rig.compactedBytes());
        }
    }

    @Test
    void aRangeThatFlapsBetweenHotAndColdCostsAFewRewritesOfItself() {
        try (Rig rig = rig(0)) {
            rig.put(0, ROWS);
            rig.idle(3);
            long before = rig.compactedBytes();
            for (int flap = 0; flap < 20; flap++) {
                rig.put(5000, 9000);
                rig.idle(2);
            }
            assertBelow(5, (rig.compactedBytes() - before) / (20.0 * 4000 * ROW_BYTES), "rewrites");
            assertBelow(25, rig.files().size(), "files");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aLargeValueKeepsOnlyItsOwnFileInRows(boolean asked) {
        try (Rig rig = new Rig(8 * MIB, 256 * KIB, 0)) {
            rig.put(0, ROWS);
            rig.db.cool();
            // One flushed file that lies above every file of the base.
            byte[] large = new byte[5 * MIB];
            rig.random.nextBytes(large);
            IntStream.range(0, ROWS / 20).forEach(i -> rig.put(20 * i, 20 * i + 1));
            rig.table.put(key(ROWS - 10), large);
            if (asked) {
                rig.db.cool();
            } else {
                rig.idle(10);
            }
            assertEquals(1, rig.files().stream().filter(file -> !file.cold()).count());
            assertArrayEquals(large, rig.table.get(key(ROWS - 10)));
            assertEquals(ROWS, Rig.count(rig.table, Filter.all()));

            rig.put(ROWS - 10, ROWS - 9);
            rig.idle(30);
            assertEquals(1, rig.db.stats().coldShare());
        }
    }
}
