package dev.basalt.cli.load;

import static java.util.Objects.requireNonNull;

import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import dev.basalt.RecordTable;
import dev.basalt.cli.csv.CsvFile;
import dev.basalt.cli.csv.CsvSource;
import dev.basalt.core.io.ByteWriter;
import dev.basalt.core.row.Cells;
import dev.basalt.core.row.RowCodec;
import dev.basalt.formats.text.Escapes;
import dev.basalt.formats.text.ValueText;
import dev.basalt.model.Column;
import dev.basalt.model.LimitException;
import dev.basalt.model.Limits;
import dev.basalt.model.Row;
import dev.basalt.model.Schema;
import dev.basalt.model.SchemaException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the first row that the store would refuse, or that would take the place of another. */
final class RowChecker {
    private static final HashFunction KEY_HASH = Hashing.farmHashFingerprint64();

    private final CsvImport plan;
    private final Schema schema;
    private final CsvSource source;
    private final int[] checked;
    private final @Nullable RecordTable<Row> existing;
    private final RowCodec codec;
    private final Cells cells;
    private final ByteWriter key = new ByteWriter();

    /** {@code columns} must include the key's, unless that is the row number. */
    RowChecker(CsvImport plan, List<Column> columns, @Nullable RecordTable<Row> existing) {
        this.plan = plan;
        this.existing = existing;
        schema = plan.schema();
        source = plan.file().source();
        checked = Stream.concat(schema.key().stream(), columns.stream())
                .mapToInt(column -> schema.indexOf(column.name()))
                .distinct()
                .toArray();
        codec = new RowCodec(schema, 1);
        cells = codec.newCells();
    }

    /** Keeps eight bytes a row: a hash of its key. Only if two hashes are equal is the file read again, for the keys. */
    void check() {
        LongStream.Builder hashes = LongStream.builder();
        forEachRow(line -> {
            hashes.add(keyHash());
            if (existing != null && existing.get(keyValues().toArray()) != null) {
                throw source.problem(
                        line,
                        "table " + existing.name() + " already has the key " + keyText()
                                + ", and --append changes no row");
            }
        });
        long[] sorted = hashes.build().toArray();
        Arrays.parallelSort(sorted);
        long[] repeated = IntStream.range(1, sorted.length)
                .filter(i -> sorted[i] == sorted[i - 1])
                .mapToLong(i -> sorted[i])
                .toArray();
        if (repeated.length > 0) {
            findRepeat(repeated);
        }
    }

    private void findRepeat(long[] suspectHashes) {
        Map<ByteBuffer, Long> firstLines = new HashMap<>();
        forEachRow(line -> {
            if (Arrays.binarySearch(suspectHashes, keyHash()) >= 0) {
                Long first = firstLines.putIfAbsent(ByteBuffer.wrap(key.toArray()), line);
                if (first != null) {
                    throw source.problem("lines " + first + " and " + line + " have the same key, " + keyText()
                            + ". Add a column to --key, or leave --key out to number the rows");
                }
            }
        });
    }

    /** Calls {@code action} with each row's line, once {@link #cells} and {@link #key} hold the row. */
    private void forEachRow(LongConsumer action) {
        try (CsvFile.Rows rows = plan.file().rows()) {
            for (long before = 0; rows.next(); before++) {
                try {
                    encode(rows, before);
                } catch (SchemaException | LimitException e) {
                    throw source.problem(rows.line(), String.valueOf(e.getMessage()));
                }
                action.accept(rows.line());
            }
        }
    }

    private void encode(CsvFile.Rows row, long rowsBefore) {
        for (int index : checked) {
            Column column = schema.columns().get(index);
            Object value = plan.value(row, rowsBefore, index);
            if (value == null && !column.nullable() && schema.key().contains(column)) {
                throw new SchemaException("key column " + column.name()
                        + " is null. Choose another --key, or leave it out to number the rows");
            }
            cells.set(index, column, value);
        }
        key.clear();
        codec.writeKey(cells, key);
        Limits.check(key.length(), Limits.KEY_BYTES, "bytes in a key");
    }

    private long keyHash() {
        return KEY_HASH.hashBytes(key.array(), 0, key.length()).asLong();
    }

    private List<Object> keyValues() {
        return schema.key().stream()
                .map(column -> requireNonNull(cells.get(schema.indexOf(column.name()), column.type())))
                .toList();
    }

    private String keyText() {
        return Escapes.quoted(ValueText.formatKey(keyValues()));
    }
}
