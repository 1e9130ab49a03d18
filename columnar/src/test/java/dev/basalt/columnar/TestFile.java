package dev.basalt.columnar;

import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.core.Cache;
import dev.basalt.core.filter.ScanRequest;
import dev.basalt.core.io.ByteWriter;
import dev.basalt.core.io.FileKind;
import dev.basalt.core.io.FileOutput;
import dev.basalt.core.io.MappedFile;
import dev.basalt.core.row.Cells;
import dev.basalt.core.row.RowCodec;
import dev.basalt.core.row.RowFormat;
import dev.basalt.core.testing.Entries;
import dev.basalt.core.testing.SimulatedDirectory;
import dev.basalt.scan.BatchCursor;
import dev.basalt.scan.ColumnBatch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;

/** A stripe file on a simulated disk. */
final class TestFile implements AutoCloseable {
    final Cache cache = new Cache(64 << 20);
    final MappedFile mapped;
    final StripeFile file;

    TestFile(byte[] bytes) {
        SimulatedDirectory directory = new SimulatedDirectory();
        directory.put("f", bytes);
        mapped = MappedFile.open(directory, "f", FileKind.STRIPES);
        try {
            file = StripeFile.open(mapped, cache);
        } catch (RuntimeException e) {
            mapped.close();
            throw e;
        }
    }

    static byte[] write(RowFormat format, Entries entries, int stripeRows) {
        SimulatedDirectory directory = new SimulatedDirectory();
        try (FileOutput out = new FileOutput(directory, "f", FileKind.STRIPES)) {
            StripeWriter writer = new StripeWriter(out, format, Long.MAX_VALUE, stripeRows);
            entries.writeTo(writer);
            writer.finish();
        }
        return directory.contents("f");
    }

    static TestFile of(RowFormat format, Entries entries) {
        return new TestFile(write(format, entries, Stripe.MAX_ROWS));
    }

    static void put(Entries entries, RowCodec codec, long expiresAt, Object... values) {
        Cells cells = codec.newCells();
        for (int i = 0; i < values.length; i++) {
            cells.set(i, codec.schema().columns().get(i), values[i]);
        }
        ByteWriter key = new ByteWriter();
        codec.writeKey(cells, key);
        entries.put(key.toArray(), codec.value(cells), expiresAt);
    }

    /** In a form that compares by value. */
    static Object comparable(Object value) {
        return value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : value;
    }

    /** The rows that scans of each stripe in turn give. */
    List<List<Object>> scan(ScanRequest request, int from, int to, long[] masked) {
        List<List<Object>> rows = new ArrayList<>();
        for (int stripe = 0; stripe < file.stripeCount(); stripe++) {
            int start = Math.clamp(file.stripeStart(stripe), from, to);
            BatchCursor cursor = file.scan(
                    request,
                    start,
                    Math.clamp(file.stripeStart(stripe + 1), from, to),
                    masked == null
                            ? null
                            : Arrays.copyOf(
                                    BitSet.valueOf(masked)
                                            .get(file.stripeStart(stripe), file.stripeStart(stripe + 1))
                                            .toLongArray(),
                                    masked.length));
            for (ColumnBatch batch = cursor.next(); batch != null; batch = cursor.next()) {
                assertTrue(batch.size() > 0);
                for (int row = 0; row < batch.size(); row++) {
                    List<Object> values = new ArrayList<>();
                    for (int column = 0; column < request.columns().size(); column++) {
                        assertTrue(BitSet.valueOf(batch.column(column).nulls()).length() <= batch.size());
                        values.add(comparable(batch.column(column).get(row)));
                    }
                    rows.add(values);
                }
            }
            assertNull(cursor.next());
        }
        return rows;
    }

    List<List<Object>> scan(ScanRequest request) {
        return scan(request, 0, file.entryCount(), null);
    }

    Set<String> encodings(int column) {
        return file.columnUsage().get(column).chunksByEncoding().keySet();
    }

    @Override
    public void close() {
        mapped.close();
    }
}
