package dev.basalt.spark;

import static dev.basalt.spark.LocalSpark.SPARK;
import static dev.basalt.spark.LocalSpark.assertFails;
import static dev.basalt.spark.LocalSpark.litter;
import static dev.basalt.spark.LocalSpark.read;
import static dev.basalt.spark.LocalSpark.sorted;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.Basalt;
import dev.basalt.Durability;
import dev.basalt.Options;
import dev.basalt.RecordTable;
import dev.basalt.Table;
import dev.basalt.model.ColumnType;
import dev.basalt.model.KeyRange;
import dev.basalt.model.Schema;
import dev.basalt.store.Boundaries;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReadTest {
    private static final Options BUFFERED = Options.defaults().withDurability(Durability.BUFFERED);
    private static final Schema NUMBERS = Schema.builder()
            .column("id", ColumnType.LONG)
            .column("n", ColumnType.INT)
            .key("id")
            .build();

    @TempDir
    Path directory;

    private static RecordTable<dev.basalt.model.Row> numbers(Basalt db, long from, long to) {
        RecordTable<dev.basalt.model.Row> table = db.table("t", NUMBERS);
        LongStream.range(from, to).forEach(id -> table.put(NUMBERS.row(id, 1)));
        return table;
    }

    private static String plan(Dataset<Row> query) {
        return query.queryExecution().executedPlan().toString();
    }

    @Test
    void pushedWorkAgreesWithSparksOwnOverStripesAndNewerRows() {
        Schema schema = Schema.builder()
                .column("id", ColumnType.LONG)
                .column("b", ColumnType.BOOLEAN)
                .column("f", ColumnType.FLOAT)
                .column("x.y", ColumnType.DOUBLE)
                .column("m", ColumnType.decimal(9, 2))
                .column("wide", ColumnType.DECIMAL)
                .column("s", ColumnType.TEXT)
                .column("raw", ColumnType.BYTES)
                .column("j", ColumnType.JSON)
                .column("d", ColumnType.DATE)
                .column("t", ColumnType.TIMESTAMP)
                .column("i", ColumnType.INSTANT)
                .key("id")
                .build();
        LocalDateTime noon = LocalDateTime.parse("1500-03-04T12:00:00.25");
        Instant moment = noon.toInstant(ZoneOffset.UTC);
        List<List<?>> choices = List.of(
                List.of(true, false),
                List.of(0.1f, -0f, Float.NaN, 16_777_216f),
                List.of(0.1, 0.0, -0.0, Double.NaN, Double.NEGATIVE_INFINITY),
                List.of(new BigDecimal("-700.25"), new BigDecimal("0.01")),
                List.of(new BigDecimal("1.50"), new BigDecimal("1.5"), new BigDecimal("-1e19")),
                List.of("", "Oslo", "Ærø", "\uFFFD", "😀"),
                List.of(new byte[0], new byte[] {-1}, new byte[] {1, 0}),
                List.of("{}", "[1]"),
                List.of(noon.toLocalDate(), LocalDate.of(2024, 2, 29)),
                List.of(noon, noon.plusYears(500)),
                List.of(moment, Instant.EPOCH));
        Random random = new Random(1);
        try (Basalt db = Basalt.open(directory, BUFFERED)) {
            RecordTable<dev.basalt.model.Row> table = db.table("t", schema);
            for (int round = 0; round < 3; round++) {
                for (int i = 0; i < 2000 >> round; i++) {
                    List<Object> values = new ArrayList<>(List.of(random.nextLong(3000)));
                    choices.forEach(
                            some -> values.add(random.nextInt(6) == 0 ? null : some.get(random.nextInt(some.size()))));
                    table.put(schema.row(values.toArray()));
                }
                table.delete(KeyRange.between(table.key(100L * round), table.key(100L * round + 50)));
                List.<Runnable>of(db::cool, db::flush, db::sync).get(round).run();
            }
            Dataset<Row> ours = read(directory, "t");
            List<Row> all = ours.collectAsList();
            for (Row row : all) {
                dev.basalt.model.Row stored = table.get(row.getLong(0));
                for (String column : List.of("b", "f", "x.y", "m", "s", "j", "t")) {
                    assertEquals(stored.get(column), row.getAs(column), column);
                }
            }
            ours.createOrReplaceTempView("ours");
            SPARK.createDataFrame(all, ours.schema()).createOrReplaceTempView("theirs");
            List<String> queries = new ArrayList<>();
            for (String condition : List.of(
                    "b AND id BETWEEN 20 AND 1500",
                    "f = 0.1F OR f > 16777216F",
                    "`x.y` = 0D OR NOT (`x.y` < 0.1D)",
                    "m < 0 AND wide = 1.5",
                    "s > '\uFFFD' OR s LIKE 'Æ%' OR s IS NULL",
                    "s NOT IN ('', 'Oslo') AND raw >= X'0100' AND j = '{}'",
                    "d = DATE '1500-03-04' AND t <= TIMESTAMP_NTZ '1500-03-04 12:00:00.25'",
                    "i IN (TIMESTAMP '1500-03-04 12:00:00.25Z', TIMESTAMP '2000-01-01 00:00:00Z')")) {
                queries.add("SELECT id FROM @ WHERE " + condition);
            }
            queries.add("SELECT count(*), count(s), min(s), max(`x.y`), min(m), max(wide), min(d), max(raw) FROM @");
            queries.add("SELECT s, wide, count(*), max(t) FROM @ WHERE id > 7 GROUP BY s, wide");
            queries.add("SELECT count(*), min(s) FROM @ WHERE id < 0");
            for (String query : queries) {
                Dataset<Row> pushed = SPARK.sql(query.replace("@", "ours"));
                List<String> expected = sorted(SPARK.sql(query.replace("@", "theirs")));
                assertFalse(expected.isEmpty(), query);
                assertEquals(expected, sorted(pushed), query);
                assertFalse(plan(pushed).matches("(?s).*\\bFilter\\b.*"), plan(pushed));
                assertEquals(query.contains("count"), plan(pushed).contains("summarised"), plan(pushed));
            }
            assertEquals(0, ours.where("s NOT IN ('Oslo', NULL)").count());
            Dataset<Row> few = ours.select("s").limit(7);
            assertEquals(7, few.collectAsList().size());
            assertTrue(plan(few).contains("limit: 7") && plan(few).contains("ColumnarToRow"), plan(few));
        }
    }

    @Test
    void partitionsBeginWhereStripesDo() {
        try (Basalt db = Basalt.open(directory, BUFFERED)) {
            RecordTable<dev.basalt.model.Row> table = numbers(db, 0, 200_000);
            db.cool();
            table.put(NUMBERS.row(-1L, 1));
            List<byte[]> stripes = Boundaries.of(db.engine(), "t");
            List<Row> parts = read(directory, "t")
                    .selectExpr("id", "spark_partition_id() AS part")
                    .groupBy("part")
                    .min("id")
                    .orderBy("part")
                    .collectAsList();
            assertEquals(2, parts.size());
            assertEquals(-1, parts.getFirst().getLong(1));
            assertArrayEquals(
                    stripes.get(stripes.size() / 2), table.key(parts.getLast().getLong(1)));
            // More groups than a partition keeps at once.
            assertEquals(
                    200_001,
                    read(directory, "t")
                            .groupBy("id")
                            .count()
                            .where("count = 1")
                            .count());
        }
    }

    private static volatile Runnable whileReading;

    @Test
    void aWriterDoesNotChangeAQuerysAnswerAndNoCheckpointOutlivesIt() throws Exception {
        try (Basalt db = Basalt.open(directory, BUFFERED)) {
            RecordTable<dev.basalt.model.Row> table = numbers(db, 0, 100);
            whileReading = () -> {
                table.delete(KeyRange.all());
                table.put(NUMBERS.row(7L, 5));
                db.cool();
            };
            SPARK.udf()
                    .register(
                            "disturb",
                            (org.apache.spark.sql.api.java.UDF1<Long, Long>) id -> {
                                if (id == 99) {
                                    whileReading.run();
                                }
                                return id;
                            },
                            DataTypes.LongType);
            read(directory, "t").createOrReplaceTempView("t");
            // The outer scan starts only when the subquery, and so the writer, has finished.
            Dataset<Row> query = SPARK.sql("SELECT id FROM t WHERE id + n <= (SELECT max(disturb(id)) + 1 FROM t)");
            assertEquals(100, query.collectAsList().size());
            assertEquals(List.of(), litter(directory));
            Dataset<Row> again = read(directory, "t");
            for (int run = 0; run < 2; run++) {
                assertEquals(List.of(RowFactory.create(7L, 5)), again.collectAsList());
                assertEquals(List.of(), litter(directory));
            }
        }
    }

    @Test
    void anIteratorKeepsOneStateOverItsJobs() throws Exception {
        try (Basalt first = Basalt.open(directory.resolve("a"), BUFFERED);
                Basalt second = Basalt.open(directory.resolve("b"), BUFFERED)) {
            numbers(first, 0, 1);
            RecordTable<dev.basalt.model.Row> later = numbers(second, 1, 2);
            Iterator<Row> rows = read(directory, "t").toLocalIterator();
            assertEquals(0, rows.next().getLong(0));
            later.delete(KeyRange.all());
            assertEquals(1, read(directory, "t").count());
            assertEquals(2, litter(directory).size());
            assertEquals(1, rows.next().getLong(0));
        }
    }

    @Test
    void whatAKilledDriverLeftIsRemovedByTheNext() throws Exception {
        try (Basalt db = Basalt.open(directory, BUFFERED);
                Scratch inUse = Scratch.in(directory)) {
            numbers(db, 0, 1);
            Path left = Files.createDirectories(directory.resolve(".spark-old/store"))
                    .getParent();
            Files.setLastModifiedTime(left, FileTime.fromMillis(0));
            Files.setLastModifiedTime(inUse.path, FileTime.fromMillis(0));
            assertEquals(1, read(directory, "t").count());
            assertEquals(List.of(inUse.path), litter(directory));
            assertEquals(List.of(), Basalt.verify(directory).problems());
        }
    }

    @Test
    void readsManyStoresAtATagAndByteTables() {
        for (int shard = 0; shard < 3; shard++) {
            try (Basalt db = Basalt.open(directory.resolve("s" + shard), BUFFERED)) {
                numbers(db, 10L * shard, 10L * shard + 2);
                db.createTag("then");
                numbers(db, 10L * shard, 10L * shard + 5);
                Table bytes = db.table("kv");
                bytes.put(new byte[] {(byte) shard}, "v".getBytes(UTF_8), Duration.ofDays(shard + 1));
            }
        }
        assertEquals(15, read(directory, "t").count());
        assertEquals(10, read("file:" + directory + "/s[01]", "t").count());
        assertEquals(
                4,
                SPARK.read()
                        .format("basalt")
                        .option("table", "t")
                        .option("asOf", "then")
                        .load(directory + "/s0", directory + "/s2")
                        .count());
        assertEquals(
                List.of(RowFactory.create("02", "v")),
                read(directory, "kv")
                        .where("expires_at > now() + INTERVAL 2 DAYS")
                        .selectExpr("hex(key)", "string(value)")
                        .collectAsList());
    }

    @Test
    void noValueIsCutWithoutBeingAsked() {
        Schema schema = Schema.builder()
                .column("at", ColumnType.INSTANT_NANOS)
                .column("d", ColumnType.DECIMAL)
                .key("at")
                .build();
        try (Basalt db = Basalt.open(directory, BUFFERED)) {
            db.table("t", schema).put(schema.row(Instant.ofEpochSecond(-1, 1500), new BigDecimal("1e-20")));
        }
        assertFails(
                "set the option truncateNanos",
                () -> read(directory, "t").select("at").collectAsList());
        assertFails(
                "column d holds 1E-20", () -> read(directory, "t").select("d").collectAsList());
        assertEquals(
                List.of(RowFactory.create(-999_999L, new BigDecimal("1e-20"))),
                SPARK.read()
                        .format("basalt")
                        .schema("at TIMESTAMP, d DECIMAL(38, 20)")
                        .option("table", "t")
                        .option("truncateNanos", true)
                        .load(directory.toString())
                        .where("at = TIMESTAMP '1969-12-31 23:59:59.000001Z'")
                        .selectExpr("unix_micros(at)", "d")
                        .collectAsList());
    }

    @Test
    void rowNumbersAreHiddenOnlyWhereTheyAreTheKey() {
        try (Basalt db = Basalt.open(directory, BUFFERED)) {
            for (String key : List.of("_rowid", "id")) {
                db.table(
                        key,
                        Schema.builder()
                                .column("_rowid", ColumnType.LONG)
                                .column("id", ColumnType.LONG)
                                .key(key)
                                .build());
            }
        }
        assertEquals(List.of("id"), List.of(read(directory, "_rowid").columns()));
        assertEquals(List.of("_rowid", "id"), List.of(read(directory, "id").columns()));
    }

    @Test
    void mistakesAreNamed() throws Exception {
        try (Basalt first = Basalt.open(directory.resolve("a"));
                Basalt second = Basalt.open(directory.resolve("b"))) {
            numbers(first, 0, 1);
            numbers(second, 1, 2);
            second.widenColumn("t", "n", ColumnType.LONG);
        }
        assertFails("column n is long, not int", () -> read(directory, "t").count());
        assertFails("there is no store at", () -> read(directory.resolve("c*"), "t"));
        assertFails("not on a mounted file system", () -> read("s3a://bucket/store", "t"));
        assertFails("as the option table", () -> SPARK.read().format("basalt").load(directory.toString()));
        assertFails("nope", () -> read(directory, "nope"));
        Files.createDirectory(directory.resolve("c"));
        assertFails("neither a store nor", () -> read(directory, "t"));
    }
}
