package dev.basalt.history;

import static dev.basalt.history.Rig.KIB;
import static dev.basalt.history.Rig.MIB;
import static dev.basalt.history.Rig.key;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.Batch;
import dev.basalt.RecordReader;
import dev.basalt.RecordTable;
import dev.basalt.Snapshot;
import dev.basalt.model.ColumnType;
import dev.basalt.model.Filter;
import dev.basalt.model.KeyRange;
import dev.basalt.model.Row;
import dev.basalt.model.Schema;
import dev.basalt.scan.BatchCursor;
import dev.basalt.scan.ColumnBatch;
import dev.basalt.scan.ColumnScan;
import java.time.Duration;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Column scans of tables that are being written, at sizes where files and layers have several blocks. */
class LiveScanTest {
    private static final int ROWS = 70_000;
    private static final long ABSENT = Long.MIN_VALUE;
    private static final Schema SCHEMA = Schema.builder()
            .column("id", ColumnType.INT)
            .column("number", ColumnType.LONG)
            .column("text", ColumnType.TEXT)
            .key("id")
            .build();

    /** A typed table, and for each id the number from which the rest of its row follows. */
    private static final class Numbers {
        final Rig rig;
        final RecordTable<Row> table;
        final long[] model = new long[ROWS];

        Numbers(Rig rig) {
            this.rig = rig;
            table = rig.db.table("numbers", SCHEMA);
            IntStream.range(0, ROWS).forEach(this::put);
        }

        /** Numbers of each width lie in a stretch of their own. */
        void put(int id) {
            model[id] = rig.random.nextLong() >> (id < ROWS / 3 ? 56 : id < 2 * ROWS / 3 ? 40 : 1);
            table.put(row(id, model[id]));
        }

        void overwrite(int count) {
            rig.random.ints(count, 0, ROWS).forEach(this::put);
        }

        void change(int count) {
            overwrite(count);
            rig.random.ints(count / 4, 0, ROWS).forEach(id -> {
                table.delete(id);
                model[id] = ABSENT;
            });
            int from = rig.random.nextInt(ROWS);
            int to = Math.min(ROWS, from + count / 4);
            table.delete(KeyRange.between(table.key(from), table.key(to)));
            Arrays.fill(model, from, to, ABSENT);
        }

        /** What a scan of the numbers adds to the cache, and the bytes that it reads outside stripes. */
        Work scan() {
            long loads = rig.db.stats().memory().cacheLoads();
            try (ColumnScan scan = table.scanColumns(List.of("number"), Filter.all(), KeyRange.all())) {
                long sum = 0;
                BatchCursor batches = scan.batches();
                for (ColumnBatch batch = batches.next(); batch != null; batch = batches.next()) {
                    sum += Arrays.stream(batch.column(0).longs(), 0, batch.size())
                            .sum();
                }
                assertEquals(Arrays.stream(model).sum(), sum);
                return new Work(
                        rig.db.stats().memory().cacheLoads() - loads,
                        scan.stats().rowBytes());
            }
        }
    }

    private record Work(long cacheLoads, long rowBytes) {}

    private static Row row(int id, long number) {
        return SCHEMA.row(id, number, text(number));
    }

    private static String text(long number) {
        return number % 7 == 0 ? null : "t" + number % 100_000;
    }

    private static void check(RecordReader<Row> table, long[] model, int from, int to, boolean filtered) {
        Filter filter = filtered ? Filter.greater("number", -50).and(Filter.less("text", "t5")) : Filter.all();
        BitSet expected = new BitSet();
        for (int id = from; id < to; id++) {
            String text = text(model[id]);
            expected.set(
                    id,
                    model[id] != ABSENT
                            && (!filtered || (model[id] > -50 && text != null && text.compareTo("t5") < 0)));
        }
        KeyRange range = KeyRange.between(table.key(from), table.key(to));
        try (ColumnScan scan = table.scanColumns(List.of("id", "number", "text"), filter, range)) {
            BatchCursor batches = scan.batches();
            for (ColumnBatch batch = batches.next(); batch != null; batch = batches.next()) {
                for (int row = 0; row < batch.size(); row++) {
                    int id = (int) batch.column(0).getLong(row);
                    assertTrue(expected.get(id), () -> "row " + id + " is extra");
                    expected.clear(id);
                    assertEquals(model[id], batch.column(1).getLong(row));
                    assertEquals(text(model[id]), batch.column(2).get(row));
                }
            }
        }
        assertEquals(-1, expected.nextSetBit(0), "a missing row");
    }

    @ParameterizedTest
    @ValueSource(ints = {MIB, 64 * MIB})
    void scansFollowChangesWhereverTheRowsLie(int memtableBytes) {
        try (Rig rig = new Rig(memtableBytes, 64 * MIB, 0)) {
            Numbers numbers = new Numbers(rig);
            for (Runnable move : List.<Runnable>of(() -> {}, rig.db::flush, rig.db::cool, rig.db::flush)) {
                move.run();
                long[] then = numbers.model.clone();
                try (Snapshot snapshot = rig.db.snapshot()) {
                    for (int round = 0; round < 5; round++) {
                        numbers.change(8000 >> (3 * round));
                        int from = rig.random.nextInt(ROWS);
                        check(numbers.table, numbers.model, from, Math.min(ROWS, from + (100 << (2 * round))), false);
                        check(numbers.table, numbers.model, 0, ROWS, round % 2 == 0);
                    }
                    check(snapshot.table(numbers.table), then, 0, ROWS, false);
                }
            }
        }
    }

    @Test
    void aTrickleOfWritesCostsScansOnlyTheTrickle() {
        try (Rig rig = new Rig(64 * MIB, 64 * MIB, 0)) {
            Numbers numbers = new Numbers(rig);
            rig.db.cool();
            numbers.overwrite(10_000);
            Work first = numbers.scan();
            Work again = numbers.scan();
            assertEquals(0, again.cacheLoads);
            long extraBytes = 0;
            for (int i = 0; i < 100; i++) {
                numbers.overwrite(2);
                long withTrickle = numbers.scan().rowBytes;
                Work warm = numbers.scan();
                assertEquals(0, warm.cacheLoads);
                assertTrue(warm.rowBytes < again.rowBytes + 4 * KIB, "layers pile up: " + warm);
                extraBytes += Math.max(0, withTrickle - warm.rowBytes);
            }
            assertTrue(extraBytes < (first.rowBytes - again.rowBytes) / 3, extraBytes + " bytes were decoded");
        }
    }

    @Test
    void anOldSnapshotAndCurrentReadersBothKeepTheirImages() {
        try (Rig rig = new Rig(64 * MIB, 64 * MIB, 0)) {
            rig.put(0, 1000);
            try (Snapshot old = rig.db.snapshot()) {
                rig.put(500, 3000);
                long loads = 0;
                for (int round = 0; round < 3; round++) {
                    loads = rig.db.stats().memory().cacheLoads();
                    assertEquals(3000, Rig.count(rig.table, Filter.all()));
                    assertEquals(1000, Rig.count(old.table("t"), Filter.all()));
                }
                assertEquals(loads, rig.db.stats().memory().cacheLoads());
            }
        }
    }

    @Test
    void aTableTooLargeForTheCacheDoesNotChurnIt() {
        try (Rig rig = new Rig(256 * KIB, 128 * KIB, 0)) {
            Numbers numbers = new Numbers(rig);
            rig.db.compact();
            check(numbers.table, numbers.model, 0, ROWS, false);
            long evictions = rig.db.stats().memory().cacheEvictions();
            check(numbers.table, numbers.model, 0, ROWS, false);
            assertEquals(evictions, rig.db.stats().memory().cacheEvictions());
        }
    }

    @Test
    void imagesAndMasksLeaveTheCacheWithTheirTable() {
        try (Rig rig = new Rig(64 * MIB, 64 * MIB, 0)) {
            for (int round = 0; round < 8; round++) {
                rig.put(0, 3000 >> round);
                assertEquals(3000, Rig.column(rig.table, "value", Filter.all()).size());
                if (round < 2) {
                    rig.db.flush();
                }
            }
            assertTrue(rig.db.stats().memory().cacheBytes() > 3000 * 60);
            rig.db.dropTable("t");
            rig.db.flush();
            assertEquals(0, rig.db.stats().memory().cacheBytes());
        }
    }

    /** Such a block is read as several images, which begin at any row. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aBlockOfLargeValuesIsMaskedThroughout(boolean flushed) {
        try (Rig rig = new Rig(64 * MIB, 64 * MIB, 0)) {
            Map<Integer, Integer> lengths = new TreeMap<>();
            for (int i = 0; i < 3000; i++) {
                lengths.put(i, i < 500 ? 40 * KIB + i : i % 100);
                rig.table.put(key(i), new byte[lengths.get(i)], Duration.ofDays(1 + i % 2));
            }
            if (flushed) {
                rig.db.flush();
            }
            assertEquals(3000, Rig.count(rig.table, Filter.all()));
            for (int i = 0; i < 3000; i += 7) {
                rig.table.delete(key(i));
                lengths.remove(i);
            }
            assertEquals(
                    lengths.values().stream().sorted().toList(),
                    Rig.column(rig.table, "value", Filter.all()).stream()
                            .map(value -> ((byte[]) value).length)
                            .sorted()
                            .toList());
        }
    }

    @Test
    void scansBesideAWriterSeeWholeBatches() {
        try (Rig rig = new Rig(256 * KIB, 64 * KIB, 2)) {
            int accounts = 2000;
            RecordTable<Row> table = rig.db.table("numbers", SCHEMA);
            long[] balances = new long[accounts];
            IntStream.range(0, accounts).forEach(id -> table.put(row(id, 0)));
            AtomicBoolean done = new AtomicBoolean();
            Runnable reader = () -> {
                do {
                    List<Object> numbers = Rig.column(table, "number", Filter.all());
                    assertEquals(accounts, numbers.size());
                    assertEquals(0, numbers.stream().mapToLong(Long.class::cast).sum());
                } while (!done.get());
            };
            List<CompletableFuture<Void>> readers = Stream.generate(
                            () -> CompletableFuture.runAsync(reader, task -> new Thread(task).start()))
                    .limit(3)
                    .toList();
            try {
                for (int i = 1; i <= 20_000; i++) {
                    int from = rig.random.nextInt(accounts);
                    int to = rig.random.nextInt(accounts);
                    rig.db.write(new Batch()
                            .put(table, row(from, balances[from] -= i))
                            .put(table, row(to, balances[to] += i)));
                    rig.clock.advance(Duration.ofMillis(i % 4 == 0 ? 1 : 0));
                }
            } finally {
                done.set(true);
            }
            readers.forEach(CompletableFuture::join);
        }
    }

    @Test
    void aHintLeavesOutOnlyRowsThatFailIt() {
        try (Rig rig = new Rig(64 * MIB, 64 * MIB, 0)) {
            rig.put(0, 100);
            rig.db.cool();
            rig.put(90, 200);
            int rows = 0;
            try (ColumnScan scan =
                    rig.table.scanColumns(List.of("key"), Filter.less("key", key(150)), KeyRange.all())) {
                for (int split = 0; split < scan.splitCount(); split++) {
                    BatchCursor batches =
                            scan.split(split, Filter.atLeast("key", key(50)).and(Filter.isNull("expires_at")));
                    for (ColumnBatch batch = batches.next(); batch != null; batch = batches.next()) {
                        rows += batch.size();
                    }
                }
            }
            assertEquals(100, rows);
        }
    }
}
