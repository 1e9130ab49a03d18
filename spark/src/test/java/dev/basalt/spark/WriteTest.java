package dev.basalt.spark;

import static dev.basalt.spark.LocalSpark.SPARK;
import static dev.basalt.spark.LocalSpark.assertFails;
import static dev.basalt.spark.LocalSpark.litter;
import static dev.basalt.spark.LocalSpark.read;
import static dev.basalt.spark.LocalSpark.sorted;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.io.MoreFiles;
import dev.basalt.Basalt;
import dev.basalt.Options;
import dev.basalt.RecordCursor;
import dev.basalt.model.ColumnType;
import dev.basalt.model.KeyRange;
import dev.basalt.model.Schema;
import dev.basalt.report.TableReport;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.write.BatchWrite;
import org.apache.spark.sql.connector.write.DataWriter;
import org.apache.spark.sql.connector.write.DataWriterFactory;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WriteTest {
    @TempDir
    Path directory;

    private static DataFrameWriter<?> writer(Dataset<?> rows) {
        return rows.write().format("basalt").mode("append").option("table", "t").option("key", "id");
    }

    @Test
    void everyTypeComesBackFromShardsThatHoldRangesOfStripes() throws Exception {
        Dataset<Row> rows = SPARK.range(3000)
                .selectExpr(
                        "concat('é', id * 7919 % 3000) AS `the name`",
                        "int(id % 2) AS id",
                        "id % 3 = 0 AS b",
                        "nullif(id, 5) AS l",
                        "float(id / 3) AS f",
                        "if(id = 9, double('NaN'), -id / 7) AS x",
                        "cast(id / 8 AS DECIMAL(9, 3)) AS m",
                        "cast(-id / 8 AS DECIMAL(30, 3)) AS wide",
                        "binary(string(id)) AS raw",
                        "date_from_unix_date(int(id) - 1500) AS d",
                        "timestamp_micros(id - 1500) AS i",
                        "cast(timestamp_micros(id) AS TIMESTAMP_NTZ) AS t");
        Path shards = directory.resolve("deep/shards");
        writer(rows).option("key", "id, the name").option("shards", 4).save(shards.toString());
        assertEquals(sorted(rows), sorted(read(shards, "t")));
        assertEquals(List.of(), litter(directory));
        List<String> keys = new ArrayList<>();
        for (int shard = 0; shard < 4; shard++) {
            try (Basalt db = Basalt.open(shards.resolve("shard-000" + shard));
                    RecordCursor<dev.basalt.model.Row> cursor = db.rows("t").scan(KeyRange.all())) {
                assertEquals(
                        List.of(true),
                        db.inspect("t").ranges().stream()
                                .map(TableReport.Range::cold)
                                .toList());
                while (cursor.next()) {
                    keys.add(cursor.value().get("id") + " " + cursor.value().get("the name"));
                }
            }
        }
        assertEquals(keys.stream().sorted().toList(), keys);
    }

    @Test
    void addsToAStoreOrReplacesOneOfItsTables() throws Exception {
        String store = directory.toString();
        writer(SPARK.range(0, 10).selectExpr("id", "'old' AS s")).save(store);
        writer(SPARK.range(5, 20).selectExpr("id", "'new' AS s")).save(store);
        assertEquals(
                List.of("{\"s\":\"new\",\"count\":15}", "{\"s\":\"old\",\"count\":5}"),
                sorted(read(store, "t").groupBy("s").count()));
        SPARK.sql("SELECT 'k' AS key, '{\"a\": 1}' AS value")
                .write()
                .format("basalt")
                .mode("append")
                .option("table", "kv")
                .save(store);
        writer(read(store, "t").where("s = 'old'").select("id"))
                .mode("overwrite")
                .save(store);
        assertEquals(sorted(SPARK.range(5).toDF()), sorted(read(store, "t")));
        writer(SPARK.range(0)).mode("overwrite").save(store);
        assertEquals(0, read(store, "t").count());
        assertEquals(List.of(), litter(directory));
        try (Basalt db = Basalt.open(directory)) {
            assertEquals("{\"a\": 1}", new String(db.table("kv").get("k".getBytes(UTF_8)), UTF_8));
            assertFails("locked", () -> writer(SPARK.range(1)).save(store));
        }
    }

    @Test
    void aJsonColumnStaysOneAndEmptyShardsAreStoresToo() {
        Schema schema = Schema.builder()
                .column("id", ColumnType.LONG)
                .column("j", ColumnType.JSON)
                .key("id")
                .build();
        try (Basalt db = Basalt.open(directory.resolve("from"))) {
            db.table("t", schema).put(schema.row(1L, "[1.0]"));
        }
        writer(read(directory.resolve("from"), "t")).option("shards", 3).save(directory + "/to");
        for (int shard = 0; shard < 3; shard++) {
            try (Basalt db = Basalt.open(
                    directory.resolve("to/shard-000" + shard),
                    Options.defaults().withReadOnly(true))) {
                assertEquals(Optional.of(schema), db.schema("t"));
            }
        }
    }

    @Test
    void onlyTheAttemptThatSparkCommitsCounts() throws Exception {
        Path store = directory.resolve("store");
        Target target = new Target("t", new StructType().add("id", DataTypes.LongType), List.of("id"));
        BatchWrite job = new BasaltWrite(target, store, 0, false).toBatch();
        DataWriterFactory tasks = job.createBatchWriterFactory(() -> 1);
        List<WriterCommitMessage> rivals = new ArrayList<>();
        for (long attempt = 0; attempt < 2; attempt++) {
            try (DataWriter<InternalRow> task = tasks.createWriter(0, attempt)) {
                task.write(new org.apache.spark.sql.catalyst.expressions.GenericInternalRow(new Object[] {attempt}));
                rivals.add(task.commit());
            }
        }
        assertFalse(Files.exists(store));
        job.commit(new WriterCommitMessage[] {rivals.getLast()});
        assertFails("cannot make", () -> tasks.createWriter(0, 2));
        assertEquals(List.of(RowFactory.create(1L)), read(store, "t").collectAsList());
        assertEquals(List.of(), litter(directory));
    }

    @Test
    void aFailedWriteLeavesNothing() throws Exception {
        String store = directory + "/store";
        assertFails(
                "two rows have the key [4999]",
                () -> writer(SPARK.range(5001).selectExpr("least(id, 4999) AS id"))
                        .save(store));
        assertFails(
                "column id cannot be null",
                () -> writer(SPARK.sql("SELECT int(NULL) AS id")).save(store));
        assertFails(
                "not UTF-8",
                () -> writer(SPARK.sql("SELECT string(X'FF') AS id")).save(store));
        assertFails(
                "with to_json",
                () -> writer(SPARK.sql("SELECT 1 AS id, array(1) AS a")).save(store));
        assertFails(
                "in the option key",
                () -> writer(SPARK.range(1)).option("key", "").save(store));
        assertEquals(List.of(), MoreFiles.listFiles(directory));
        Files.writeString(directory.resolve("notes"), "mine");
        assertFails(
                "is not empty", () -> writer(SPARK.range(1)).mode("overwrite").save(directory.toString()));
        assertEquals(List.of(directory.resolve("notes")), MoreFiles.listFiles(directory));
    }

    @Test
    void orcMovesInAndOutAsTheManualSays() throws Exception {
        SparkSession spark = SPARK;
        String orcIn = directory + "/in";
        String orcOut = directory + "/out";
        String store = directory + "/store";
        Dataset<Row> rows = spark.range(100).selectExpr("id", "concat('c', id % 7) AS city");
        rows.write().orc(orcIn);
        spark.read()
                .orc(orcIn)
                .write()
                .format("basalt")
                .option("table", "orders")
                .option("key", "id")
                .mode("append")
                .save(store);
        spark.read()
                .format("basalt")
                .option("table", "orders")
                .load(store)
                .write()
                .orc(orcOut);
        assertEquals(sorted(rows), sorted(spark.read().orc(orcOut)));

        String manual = Files.readString(Path.of("../docs/spark.md"));
        int start = manual.indexOf("spark.read().orc(");
        String shown = manual.substring(start, manual.indexOf("```", start));
        String run = Files.readString(Path.of("src/test/java/dev/basalt/spark/WriteTest.java"));
        assertTrue(run.replaceAll("\\s", "").contains(shown.replaceAll("\\s", "")), shown);
    }
}
