package dev.basalt.jvm;

import static dev.basalt.jvm.Numbered.value;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.Basalt;
import dev.basalt.Durability;
import dev.basalt.Harness;
import dev.basalt.Options;
import dev.basalt.Table;
import dev.basalt.TableReader;
import dev.basalt.core.io.Directory;
import dev.basalt.model.Filter;
import dev.basalt.model.KeyRange;
import dev.basalt.model.TableOptions;
import dev.basalt.scan.BatchCursor;
import dev.basalt.scan.ColumnBatch;
import dev.basalt.scan.ColumnScan;
import dev.basalt.store.Settings;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;

/** What this package's tests set up, check and wait for. */
final class Stores {
    static final Options BUFFERED = Options.defaults().withDurability(Durability.BUFFERED);

    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private Stores() {}

    /** Buffered, and with nothing that falls due by the clock. */
    static Basalt open(Directory directory, long budgetBytes, int backgroundThreads) {
        return Harness.open(
                directory,
                new Settings(
                        false,
                        false,
                        budgetBytes,
                        1 << 20,
                        60_000,
                        backgroundThreads,
                        InstantSource.fixed(Instant.EPOCH)));
    }

    /** The numbers below {@code rows} in stripes, half of them again in compressed rows, and a quarter in memory. */
    static Table inEveryLayout(Basalt db, int rows) {
        Table table = db.table("t");
        db.configure("t", new TableOptions(TableOptions.LayoutPolicy.AUTO, true));
        Numbered.put(db, table, 0, rows);
        db.cool();
        Numbered.put(db, table, 0, rows / 2);
        db.flush();
        Numbered.put(db, table, 0, rows / 4);
        return table;
    }

    static ColumnScan scanColumns(TableReader table) {
        return table.scanColumns(List.of("key", "value"), Filter.all(), KeyRange.all());
    }

    static void checkByColumn(TableReader table, int rows) {
        BitSet seen = new BitSet();
        try (ColumnScan scan = scanColumns(table)) {
            BatchCursor batches = scan.batches();
            for (ColumnBatch batch = batches.next(); batch != null; batch = batches.next()) {
                for (int row = 0; row < batch.size(); row++) {
                    int number =
                            ByteBuffer.wrap((byte[]) batch.column(0).get(row)).getInt();
                    assertArrayEquals(value(number), (byte[]) batch.column(1).get(row));
                    assertFalse(seen.get(number));
                    seen.set(number);
                }
            }
        }
        assertEquals(rows, seen.cardinality());
    }

    /** Reads all the numbers below {@code rows} by cursor, by column or by key, as {@code way} chooses. */
    static void check(TableReader table, int rows, int way) {
        switch (way % 3) {
            case 0 -> assertTrue(Numbered.isHeldBy(table, rows));
            case 1 -> checkByColumn(table, rows);
            default -> IntStream.range(0, rows).forEach(i -> assertArrayEquals(value(i), table.get(Numbered.key(i))));
        }
    }

    /** For what another thread does by itself. The limit only turns a hang into a failure that says what was missed. */
    static void await(String what, BooleanSupplier condition) {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            assertTrue(System.nanoTime() - start < PATIENCE.toNanos(), () -> "gave up waiting until " + what);
            LockSupport.parkNanos(1_000_000);
        }
    }
}
