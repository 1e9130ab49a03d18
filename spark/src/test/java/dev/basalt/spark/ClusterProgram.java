package dev.basalt.spark;

import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** What {@link ClusterIT} submits. It has no JUnit, so it prints what it finds. */
public final class ClusterProgram {
    private ClusterProgram() {}

    /** Takes the basalt command, a store, the directory for its shards, the changes and the queries. */
    public static void main(String[] args) throws Exception {
        String shards = args[2];
        SparkSession spark =
                Submit.session().config("spark.sql.shuffle.partitions", 4).getOrCreate();
        Dataset<Row> flights =
                spark.read().format("basalt").option("table", "flights").load(args[1]);
        flights.write()
                .format(FailingOnce.class.getName())
                .option("table", "flights")
                .option("key", "time_hour, carrier, flight")
                .option("shards", 4)
                .mode("append")
                .save(shards);
        for (int shard = 0; shard < 4; shard++) {
            System.out.print(
                    Command.output(new ProcessBuilder(args[0], "sql", shards + "/shard-000" + shard, args[3])));
        }
        spark.read()
                .format("basalt")
                .option("table", "flights")
                .load(shards + "/shard-*")
                .createTempView("flights");
        for (String query : List.of(args).subList(4, args.length)) {
            spark.sql(query).collectAsList().forEach(row -> System.out.println("row " + row.mkString(",")));
        }
        Object program = spark.sql("SELECT reflect('java.lang.System', 'getProperty', 'sun.java.command') FROM flights")
                .first()
                .get(0);
        System.out.println("read by " + program);
        spark.stop();
    }
}
