package dev.basalt.spark;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.math.Quantiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** The scan queries in one Spark, on Basalt and on Parquet by turns. {@code bench/spark} runs it. */
public final class ParquetBench {
    private static final int WARM_UP_ROUNDS = 6;
    private static final int ROUNDS = 9;
    private static final List<String> SIDES = List.of("basalt", "parquet");

    private ParquetBench() {}

    /** Takes the folder of real data and the file of queries, and submits itself. */
    public static void main(String[] args) throws Exception {
        if (System.getProperty("spark.master") != null) {
            measure(args[0], Files.readAllLines(Path.of(args[1])));
            return;
        }
        Path scratch = Files.createTempDirectory(Path.of("target").toAbsolutePath(), "bench");
        int status = Submit.command(scratch, ParquetBench.class, List.of("-Xmx2g", "--master", "local[*]"), args)
                .inheritIO()
                .start()
                .waitFor();
        MoreFiles.deleteRecursively(scratch, RecursiveDeleteOption.ALLOW_INSECURE);
        System.exit(status);
    }

    private static void measure(String data, List<String> lines) {
        SparkSession spark = Submit.session()
                .config("spark.sql.ansi.doubleQuotedIdentifiers", true)
                .config("spark.sql.timestampType", "TIMESTAMP_NTZ")
                .config("spark.sql.shuffle.partitions", Runtime.getRuntime().availableProcessors())
                .config("spark.sql.parquet.aggregatePushdown", true)
                .getOrCreate();
        spark.sparkContext().setLogLevel("ERROR");
        load("trips", spark.read().parquet(data + "/flights_3m.parquet"));
        load(
                "flights",
                spark.read()
                        .option("header", true)
                        .option("inferSchema", true)
                        .option("nullValue", "NA")
                        .csv(data + "/nyc_flights.csv.gz"));
        List<Integer> queries = IntStream.range(0, lines.size())
                .filter(line -> lines.get(line).startsWith("SELECT"))
                .boxed()
                .toList();
        Map<String, List<Double>> millis = new HashMap<>();
        for (int round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
            for (int line : queries) {
                Set<List<Row>> answers = new HashSet<>();
                for (String side : round % 2 == 0 ? SIDES : SIDES.reversed()) {
                    long start = System.nanoTime();
                    answers.add(spark.sql(lines.get(line).replaceAll("FROM (trips|flights)", "FROM $1_" + side))
                            .collectAsList());
                    if (round >= 0) {
                        millis.computeIfAbsent(side + line, _ -> new ArrayList<>())
                                .add((System.nanoTime() - start) / 1e6);
                    }
                }
                if (answers.size() != 1) {
                    throw new IllegalStateException(lines.get(line) + " gave " + answers);
                }
            }
        }
        System.out.println("| Query | On Basalt, ms | On Parquet, ms | Ratio |\n|---|--:|--:|--:|");
        double logarithms = 0;
        for (int line : queries) {
            double ours = Quantiles.median().compute(millis.get("basalt" + line));
            double theirs = Quantiles.median().compute(millis.get("parquet" + line));
            logarithms += Math.log(theirs / ours);
            System.out.printf(
                    Locale.ROOT,
                    "| %s | %.0f | %.0f | %.2f× |%n",
                    lines.get(line - 1).substring("-- ".length()),
                    ours,
                    theirs,
                    theirs / ours);
        }
        System.out.printf(Locale.ROOT, "| geometric mean | | | %.2f× |%n", Math.exp(logarithms / queries.size()));
        spark.stop();
    }

    /** Both sides get the same rows in the same order, as Spark writes them by default. */
    private static void load(String table, Dataset<Row> rows) {
        SparkSession spark = rows.sparkSession();
        String store = Path.of("store").toAbsolutePath().toString();
        rows.selectExpr("monotonically_increasing_id() AS id", "*").write().parquet(table);
        Dataset<Row> parquet = spark.read().parquet(table);
        parquet.createOrReplaceTempView(table + "_parquet");
        long start = System.nanoTime();
        parquet.write()
                .format("basalt")
                .option("table", table)
                .option("key", "id")
                .mode("append")
                .save(store);
        System.out.printf(Locale.ROOT, "%s written to Basalt in %.1f s%n", table, (System.nanoTime() - start) / 1e9);
        spark.read().format("basalt").option("table", table).load(store).createOrReplaceTempView(table + "_basalt");
    }
}
