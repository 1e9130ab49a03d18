package dev.basalt.spark;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.base.Throwables;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.function.Executable;

/** One Spark for all the tests, on loopback. A task may fail once. */
final class LocalSpark {
    static final SparkSession SPARK = Submit.session()
            .master("local[2,2]")
            .config("spark.sql.shuffle.partitions", 3)
            .getOrCreate();

    private LocalSpark() {}

    static Dataset<Row> read(Object path, String table) {
        return SPARK.read().format("basalt").option("table", table).load(path.toString());
    }

    static List<String> sorted(Dataset<Row> rows) {
        return rows.collectAsList().stream().map(Row::json).sorted().toList();
    }

    /** The hidden directories of drivers, once Spark's events have been delivered. */
    static List<Path> litter(Path directory) throws Exception {
        SPARK.sparkContext().listenerBus().waitUntilEmpty();
        try (Stream<Path> all = Files.walk(directory)) {
            return all.filter(Scratch::isOne).toList();
        }
    }

    static void assertFails(String expected, Executable work) {
        String messages =
                Throwables.getCausalChain(assertThrows(Exception.class, work)).toString();
        assertTrue(messages.contains(expected), messages);
    }
}
