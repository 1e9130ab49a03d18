package dev.basalt.history;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.basalt.Basalt;
import dev.basalt.Cursor;
import dev.basalt.Harness;
import dev.basalt.Table;
import dev.basalt.core.testing.ManualClock;
import dev.basalt.core.testing.SimulatedDirectory;
import dev.basalt.model.Filter;
import dev.basalt.model.KeyRange;
import dev.basalt.report.StoreStats;
import dev.basalt.report.TableReport;
import dev.basalt.scan.BatchCursor;
import dev.basalt.scan.ColumnBatch;
import dev.basalt.scan.ColumnScan;
import dev.basalt.scan.ColumnSource;
import dev.basalt.store.Settings;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** A store on a simulated disk with a clock that the test moves, and a byte table {@code t} of numbered keys. */
final class Rig implements AutoCloseable {
    static final int KIB = 1 << 10;
    static final int MIB = 1 << 20;
    static final Duration COLD_AFTER = Duration.ofSeconds(1);

    final SimulatedDirectory directory = new SimulatedDirectory();
    final ManualClock clock = new ManualClock();
    final Random random = new Random(Harness.seed());
    private final Settings settings;
    Basalt db;
    Table table;

    Rig(long memtableBytes, long fileBytes, int threads) {
        settings = new Settings(false, false, 4 * memtableBytes, fileBytes, COLD_AFTER.toMillis(), threads, clock);
        open();
    }

    private void open() {
        db = Harness.open(directory, settings);
        table = db.table("t");
    }

    void reopen() {
        db.close();
        open();
    }

    static byte[] key(int number) {
        return ByteBuffer.allocate(Integer.BYTES).putInt(number).array();
    }

    static int number(byte[] key) {
        return ByteBuffer.wrap(key).getInt();
    }

    static KeyRange range(int from, int to) {
        return KeyRange.between(key(from), key(to));
    }

    /** Sixty bytes that no encoding shrinks, so that sizes on disk can be compared with what was written. */
    byte[] value() {
        byte[] value = new byte[60];
        random.nextBytes(value);
        return value;
    }

    void put(int from, int to) {
        for (int i = from; i < to; i++) {
            table.put(key(i), value());
        }
    }

    /** Lets time pass in small steps, and the store do whatever falls due. */
    void idle(int coldAfters) {
        for (int step = 0; step < 4 * coldAfters; step++) {
            tick();
        }
    }

    void tick() {
        clock.advance(COLD_AFTER.dividedBy(4));
        db.awaitIdle();
    }

    static List<Integer> keys(Cursor cursor) {
        List<Integer> keys = new ArrayList<>();
        try (cursor) {
            while (cursor.next()) {
                keys.add(number(cursor.key()));
            }
        }
        return keys;
    }

    /** The values of one column, in no set order. */
    static List<Object> column(ColumnSource table, String column, Filter filter) {
        List<Object> values = new ArrayList<>();
        try (ColumnScan scan = table.scanColumns(List.of(column), filter, KeyRange.all())) {
            BatchCursor batches = scan.batches();
            for (ColumnBatch batch = batches.next(); batch != null; batch = batches.next()) {
                IntStream.range(0, batch.size()).mapToObj(batch.column(0)::get).forEach(values::add);
            }
        }
        return values;
    }

    static int count(ColumnSource table, Filter filter) {
        int rows = 0;
        try (ColumnScan scan = table.scanColumns(List.of(), filter, KeyRange.all())) {
            BatchCursor batches = scan.batches();
            for (ColumnBatch batch = batches.next(); batch != null; batch = batches.next()) {
                rows += batch.size();
            }
        }
        return rows;
    }

    List<TableReport.Range> files() {
        return db.inspect("t").ranges();
    }

    /** Whether the base holds this key's place in stripes. */
    boolean isCold(int number) {
        return files().stream()
                .anyMatch(file -> file.cold()
                        && number((byte[]) file.firstKey().getFirst()) <= number
                        && number <= number((byte[]) file.lastKey().getFirst()));
    }

    long diskBytes() {
        StoreStats stats = db.stats();
        return stats.rowFileBytes() + stats.columnFileBytes();
    }

    long compactedBytes() {
        return db.stats().writes().compactionBytes();
    }

    @Override
    public void close() {
        db.close();
        assertEquals(List.of(), Harness.verify(directory).problems());
        assertEquals(0, directory.openCount());
    }
}
