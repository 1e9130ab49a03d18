package dev.basalt.formats.parquet;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.formats.binary.Damage;
import dev.basalt.formats.binary.Plain;
import dev.basalt.formats.binary.Sample;
import dev.basalt.model.ColumnType;
import dev.basalt.model.FormatException;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.duckdb.DuckDBStruct;
import org.duckdb.JsonNode;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Parquet in both directions, with DuckDB as the witness. */
class ParquetTest {
    private static Connection duckDb;

    @TempDir
    Path directory;

    @BeforeAll
    static void connect() throws SQLException {
        duckDb = DriverManager.getConnection("jdbc:duckdb:;autoinstall_known_extensions=false");
    }

    @AfterAll
    static void disconnect() throws SQLException {
        duckDb.close();
    }

    private static List<Object> query(String sql) throws SQLException {
        List<Object> rows = new ArrayList<>();
        try (Statement statement = duckDb.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            while (result.next()) {
                List<Object> row = new ArrayList<>();
                for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                    Object value = result.getObject(i);
                    row.add(plain(value instanceof Timestamp ? result.getObject(i, LocalDateTime.class) : value));
                }
                rows.add(row);
            }
        }
        return rows;
    }

    private static Object plain(Object value) throws SQLException {
        return switch (value) {
            case Array array -> plainItems((Object[]) array.getArray());
            case Map<?, ?> map -> {
                Map<String, Object> members = new HashMap<>();
                for (Map.Entry<?, ?> member : map.entrySet()) {
                    members.put(member.getKey().toString(), plain(member.getValue()));
                }
                yield members;
            }
            case DuckDBStruct struct -> plain(struct.getMap());
            case Blob blob -> Plain.of(blob.length() == 0 ? new byte[0] : blob.getBytes(1, (int) blob.length()));
            // The one nested timestamp has only the old annotation, which the format defines as UTC.
            case Timestamp time -> Plain.of(time.toLocalDateTime().toInstant(ZoneOffset.UTC));
            case JsonNode json -> Plain.json(json.toString());
            case null, default -> Plain.of(value);
        };
    }

    private static List<Object> plainItems(Object[] array) throws SQLException {
        List<Object> items = new ArrayList<>();
        for (Object item : array) {
            items.add(plain(item));
        }
        return items;
    }

    private Path madeByDuckDb(String select, String options) throws SQLException {
        Path path = directory.resolve("duck.parquet");
        try (Statement statement = duckDb.createStatement()) {
            statement.execute("COPY (" + select + ") TO '" + path + "' (FORMAT parquet" + options + ")");
        }
        return path;
    }

    private static Sample read(Path path) {
        return Sample.read(ParquetInput::open, path);
    }

    private Path write(Sample sample) throws IOException {
        return sample.write(ParquetOutput::open, directory.resolve("ours.parquet"));
    }

    @TestFactory
    Stream<DynamicTest> publicFiles() throws IOException {
        return Sample.rowCounts("parquet").entrySet().stream()
                .map(file -> DynamicTest.dynamicTest(file.getKey().getFileName().toString(), () -> {
                    Sample read = read(file.getKey());
                    if (file.getValue() >= 0) {
                        assertEquals(file.getValue(), read.rows().size());
                    }
                    assertRightValues(file.getKey(), read);
                }));
    }

    private static void assertRightValues(Path path, Sample read) throws SQLException {
        String from = " FROM '" + path + "'";
        switch (path.getFileName().toString()) {
            // DuckDB refuses it. Each column in the split encoding follows its twin in the plain one.
            case "byte_stream_split_extended.gzip.parquet" -> {
                for (int i = 0; i < read.fields().size(); i += 2) {
                    List<Object> plain = query("SELECT " + read.fields().get(i).name() + from);
                    Plain.assertSameRows(
                            plain,
                            read.values(i).stream()
                                    .map(value -> List.of(Plain.of(value)))
                                    .toList());
                    assertEquals(Plain.of(read.values(i)), Plain.of(read.values(i + 1)));
                }
            }
            // DuckDB refuses it. Its three columns hold the same keys.
            case "map_no_value.parquet" ->
                assertEquals(
                        List.of(
                                List.of("{\"1\":null,\"2\":null,\"3\":null}", "[1,2,3]", "[1,2,3]"),
                                List.of("{\"4\":null,\"5\":null,\"6\":null}", "[4,5,6]", "[4,5,6]"),
                                List.of("{\"7\":null,\"8\":null,\"9\":null}", "[7,8,9]", "[7,8,9]")),
                        read.rows());
            // Spark wrote the last row with an overflow, which DuckDB does not undo.
            case "int96_from_spark.parquet" -> {
                assertEquals(query(from + " LIMIT 5"), read.plain().subList(0, 5));
                assertEquals(
                        List.of(LocalDateTime.of(290_000, 12, 30, 23, 0)),
                        read.rows().getLast());
            }
            default -> Plain.assertSameRows(query(from), read.plain());
        }
    }

    @Test
    void duckDbReadsEveryTypeThatWeWrite() throws Exception {
        for (int rows : new int[] {600, 3500}) {
            Sample sample = Sample.everyType(rows);
            Path path = write(sample);
            for (int i = 0; i < sample.fields().size(); i++) {
                ColumnType type = sample.types().get(i);
                String column = '"' + sample.fields().get(i).name() + '"';
                // DuckDB's own zoned type has no nanoseconds, and its JSON is stricter than ours.
                if (!type.equals(ColumnType.INSTANT_NANOS) && !type.equals(ColumnType.JSON)) {
                    List<Object> found = query("SELECT " + column + " FROM '" + path + "'").stream()
                            .<Object>map(row -> ((List<?>) row).getFirst())
                            .map(value -> value instanceof String text && type.equals(ColumnType.DECIMAL)
                                    ? Plain.of(new BigDecimal(text))
                                    : value)
                            .toList();
                    Plain.assertSameRows(
                            sample.values(i).stream().map(Plain::of).toList(), found);
                }
            }
        }
    }

    @Test
    void theBoundsOfDecimalsAreSigned() throws Exception {
        for (int digits : new int[] {9, 18, 30}) {
            Object[] values = new Object[140_000];
            values[0] = new BigDecimal("700.25");
            values[1] = new BigDecimal("-700.25");
            values[139_998] = new BigDecimal("-0.01");
            values[139_999] = new BigDecimal("0.00");
            Path path = write(Sample.column(ColumnType.decimal(digits, 2), values));
            assertEquals(Plain.of(List.of(List.of(2))), query("SELECT count(*) FROM '" + path + "' WHERE v < 0"));
            assertEquals(
                    List.of(List.of("-700.25", "700.25"), List.of("-0.01", "0.00")),
                    query("SELECT stats_min_value, stats_max_value FROM parquet_metadata('" + path
                            + "') ORDER BY row_group_id"));
        }
    }

    @Test
    void boundsHideNeitherNanNorLongText() throws Exception {
        Path path = write(Sample.column(ColumnType.DOUBLE, 8.0, Double.NaN, 8.0));
        assertEquals(Plain.of(List.of(List.of(1))), query("SELECT count(*) FROM '" + path + "' WHERE v <> 8"));
        String longText = "z".repeat(300) + "é";
        path = write(Sample.column(ColumnType.TEXT, "a", longText, "b"));
        assertEquals(List.of(List.of(longText)), query("FROM '" + path + "' WHERE v = '" + longText + "'"));
    }

    @Test
    void oneInstantInThreeUnitsIsOneValue() throws Exception {
        Sample read = read(madeByDuckDb(
                "SELECT t::TIMESTAMP_MS a, t::TIMESTAMP b, t::TIMESTAMP_NS c, '1969-12-31 20:00:00.000000001'::TIMESTAMP_NS d FROM (SELECT '1969-12-31 20:00:00.25' t)",
                ""));
        LocalDateTime time = LocalDateTime.parse("1969-12-31T20:00:00.25");
        assertEquals(
                List.of(
                        ColumnType.TIMESTAMP,
                        ColumnType.TIMESTAMP,
                        ColumnType.TIMESTAMP_NANOS,
                        ColumnType.TIMESTAMP_NANOS),
                read.types());
        assertEquals(List.of(List.of(time, time, time, time.withNano(1))), read.rows());
    }

    @Test
    void typesThatWeLackKeepTheirValues() throws Exception {
        Sample read = read(madeByDuckDb("""
                SELECT 255::UTINYINT a, 4294967295::UINTEGER b, 18446744073709551615::UBIGINT c, TIME '01:02:03.5' d,
                    INTERVAL '14 months 2 days 1.5 seconds' e, 'ffe1d2c3-0000-4000-8000-000000000001'::UUID f,
                    {'k': [1.5::DECIMAL(3, 2), NULL], 'm': MAP {1: 'nan'::DOUBLE}, 't': TIMESTAMP '2020-01-01'} g,
                    MAP {[1]: 'a'::BLOB} h""", ""));
        assertEquals(
                List.of(List.of(
                        255,
                        4294967295L,
                        new BigDecimal("18446744073709551615"),
                        "01:02:03.5",
                        "P14M2DT1.5S",
                        "ffe1d2c3-0000-4000-8000-000000000001",
                        "{\"k\":[1.50,null],\"m\":{\"1\":\"NaN\"},\"t\":\"2020-01-01T00:00:00\"}",
                        "[{\"key\":[1],\"value\":\"YQ==\"}]")),
                read.rows());
    }

    @Test
    void aStringLongerThanItsPageIsRefusedBeforeMemoryIsTaken() throws Exception {
        // Distinct strings make a plain page, and repeated ones a dictionary.
        for (String suffix : List.of("i", "i % 2")) {
            Path path = madeByDuckDb(
                    "SELECT 'word' || (" + suffix + ") w FROM range(100) t(i)", ", COMPRESSION uncompressed");
            byte[] bytes = Files.readAllBytes(path);
            int length = new String(bytes, StandardCharsets.ISO_8859_1).indexOf("\5\0\0\0word1");
            ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).putInt(length, Integer.MAX_VALUE - 1);
            Files.write(path, bytes);
            String message =
                    assertThrows(FormatException.class, () -> read(path)).getMessage();
            assertTrue(message.contains("a string is longer than its page"), message);
        }
    }

    @Test
    void aVariantIsRefusedByName() throws Exception {
        Path path = madeByDuckDb("SELECT 1::VARIANT v", "");
        String message = assertThrows(FormatException.class, () -> read(path)).getMessage();
        assertTrue(message.contains("column v has the type VARIANT"), message);
    }

    @Test
    void everyCodecAndVersionIsReadAndMeetsDamagePlainly() throws Exception {
        String select =
                "SELECT i, 'w' || i % 5 w, CASE WHEN i % 3 > 0 THEN 'x' || i END x, i / 7 d, [[i], [], NULL, range(i % 4)] l FROM range(%d) t(i)"
                        .replace("range(%d)", "range(ROWS)");
        for (String codec : List.of("uncompressed", "snappy", "gzip", "zstd", "lz4_raw", "brotli")) {
            String options = ", ROW_GROUP_SIZE 2048, COMPRESSION " + codec + ", PARQUET_VERSION "
                    + (codec.length() % 4 == 0 ? "V2" : "V1");
            Path path = madeByDuckDb(select.replace("ROWS", "2500"), options);
            Plain.assertSameRows(query("FROM '" + path + "'"), read(path).plain());
            Damage.assertMetPlainly(
                    ParquetInput::open,
                    madeByDuckDb(select.replace("ROWS", "40"), options),
                    directory.resolve("damaged"),
                    Integer.getInteger("rounds", 50));
        }
    }
}
