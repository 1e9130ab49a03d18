package dev.basalt.formats;

import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.google.common.collect.ImmutableMap;
import dev.basalt.Basalt;
import dev.basalt.RecordTable;
import dev.basalt.Table;
import dev.basalt.formats.model.FileFormat;
import dev.basalt.model.Column;
import dev.basalt.model.ColumnType;
import dev.basalt.model.Row;
import dev.basalt.model.Schema;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Export and then import gives the same values, in every format. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class RoundTripTest {
    private static final Map<ColumnType, List<?>> VALUES = ImmutableMap.<ColumnType, List<?>>builder()
            .put(ColumnType.BOOLEAN, List.of(true, false))
            .put(ColumnType.INT, List.of(0, Integer.MIN_VALUE, Integer.MAX_VALUE))
            .put(ColumnType.LONG, List.of(-1L, Long.MIN_VALUE, Long.MAX_VALUE))
            .put(
                    ColumnType.FLOAT,
                    List.of(0.1f, -0f, Float.MAX_VALUE, Float.MIN_VALUE, Float.NaN, Float.NEGATIVE_INFINITY))
            .put(
                    ColumnType.DOUBLE,
                    List.of(0.1, -0.0, 1e300, Double.MIN_VALUE, Double.NaN, Double.POSITIVE_INFINITY, 3.0))
            .put(ColumnType.decimal(10, 2), decimals("0.00", "-99999999.99", "12.50"))
            .put(ColumnType.decimal(38, 9), decimals("-0.000000001", "9".repeat(29) + "." + "9".repeat(9)))
            .put(ColumnType.DECIMAL, decimals("1.5", "-20", "0.000001", "123456789012345678901234.5"))
            .put(ColumnType.TEXT, List.of("", "NULL", "NA", " ", "a,\"b\"\r\n\tc\\N", "=1+1", "007", "é😀\0", "\\x41"))
            .put(
                    ColumnType.BYTES,
                    List.of(new byte[0], new byte[] {0, -1, '\n', ','}, "\\x41".getBytes(StandardCharsets.UTF_8)))
            .put(ColumnType.JSON, List.of("{\"a\":[1,2.5,null],\"b\":{\"c\":\"é\"}}", "[]", "\"text\"", "7"))
            .put(
                    ColumnType.DATE,
                    List.of(LocalDate.of(1, 1, 1), LocalDate.of(1969, 12, 31), LocalDate.of(9999, 12, 31)))
            .put(
                    ColumnType.TIMESTAMP,
                    List.of(LocalDateTime.parse("1500-01-01T00:00"), LocalDateTime.parse("1969-12-31T23:59:59.999999")))
            .put(ColumnType.TIMESTAMP_NANOS, List.of(LocalDateTime.parse("2261-01-01T00:00:00.000000001")))
            .put(ColumnType.INSTANT, List.of(Instant.EPOCH, Instant.parse("2024-02-29T12:00:00.000001Z")))
            .put(ColumnType.INSTANT_NANOS, List.of(Instant.parse("1700-01-01T00:00:00.123456789Z")))
            .buildOrThrow();

    private Path dir;
    private Basalt db;
    private Schema schema;

    private static List<BigDecimal> decimals(String... texts) {
        return Stream.of(texts).map(BigDecimal::new).toList();
    }

    @BeforeAll
    void fill(@TempDir Path temp) {
        dir = temp;
        db = Tables.open(dir.resolve("db"));
        Schema.Builder columns = Schema.builder().column("id", ColumnType.LONG).key("id");
        VALUES.keySet().forEach(type -> columns.column(type.toString().replaceAll("\\W", "_"), type));
        schema = columns.build();
        RecordTable<Row> table = db.table("all", schema);
        for (int row = 0; row < 1100; row++) {
            List<Object> cells = new ArrayList<>(List.of((long) row));
            for (List<?> values : VALUES.values()) {
                int choice = row % (values.size() + 1);
                cells.add(choice == values.size() ? null : values.get(choice));
            }
            table.put(schema.row(cells.toArray()));
        }
        Table bytes = db.table("bytes");
        bytes.put(new byte[0], new byte[0]);
        bytes.put(new byte[] {0, -1}, "NULL".getBytes(StandardCharsets.UTF_8), Duration.ofDays(1));
        db.table("empty", schema);
    }

    @AfterAll
    void close() {
        db.close();
    }

    static Stream<String> extensions() {
        return Stream.concat(
                Stream.of(FileFormat.values()).map(FileFormat::toString), Stream.of("csv.gz", "jsonl.zst", "bson.gz"));
    }

    private Path export(String table, String extension) {
        Path file = dir.resolve(table + "." + extension);
        Export.of(db, table).to(file);
        return file;
    }

    @ParameterizedTest
    @MethodSource("extensions")
    void everyTypeComesBackIntoItsTable(String extension) {
        db.table(extension, schema);
        assertEquals(
                1100, Import.from(export("all", extension)).into(db, extension).rows());
        assertSameValues(extension, schema.columns());
        assertEquals(
                0,
                Import.from(export("empty", extension))
                        .append()
                        .into(db, extension)
                        .rows());
    }

    @ParameterizedTest
    @MethodSource("extensions")
    void aNewTableHasTheSameValuesWithNoOptions(String extension) {
        Import.from(export("all", extension)).key("id").replace().into(db, "new");
        // A file that carries no types has no way to tell bytes from text, or a float from a double.
        boolean typed = Stream.of("parquet", "avro", "arrow").anyMatch(extension::startsWith);
        Set<ColumnType> unmarked = Set.of(ColumnType.BYTES, ColumnType.FLOAT);
        assertSameValues(
                "new",
                schema.columns().stream()
                        .filter(column -> typed || !unmarked.contains(column.type()))
                        .toList());
    }

    private void assertSameValues(String table, List<Column> columns) {
        List<Row> expected = Tables.rows(db, "all");
        List<Row> found = Tables.rows(db, table);
        assertEquals(expected.size(), found.size());
        assertAll(columns.stream().map(column -> () -> {
            for (int row = 0; row < expected.size(); row++) {
                assertEquals(value(expected.get(row), column), value(found.get(row), column), column + ", row " + row);
            }
        }));
    }

    /** Whole and decimal numbers count by their value, whatever their width or scale. */
    private static Object value(Row row, Column column) {
        return switch (row.get(column.name())) {
            case null -> null;
            case byte[] bytes -> ByteBuffer.wrap(bytes);
            case Number number
            when !(number instanceof Double || number instanceof Float) ->
                new BigDecimal(number.toString()).stripTrailingZeros();
            case Object other -> other;
        };
    }

    @ParameterizedTest
    @MethodSource("extensions")
    void aByteTableComesBackWithItsExpiries(String extension) {
        Import.from(export("bytes", extension)).bytes().replace().into(db, "kv");
        byte[] key = {0, -1};
        assertArrayEquals(new byte[0], db.table("kv").get(new byte[0]));
        assertArrayEquals(db.table("bytes").get(key), db.table("kv").get(key));
        assertEquals(Optional.empty(), db.table("kv").expiresAt(new byte[0]));
        assertEquals(
                db.table("bytes").expiresAt(key).orElseThrow(),
                db.table("kv").expiresAt(key).orElseThrow());
    }
}
