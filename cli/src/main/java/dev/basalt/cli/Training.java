package dev.basalt.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.basalt.Basalt;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Runs each quick command once, so that {@code bin/make-start-cache} can record what they load and link. */
final class Training {
    private static final List<String> QUERIES = List.of(
            "SELECT * FROM flights LIMIT 5",
            "SELECT count(*) FROM flights",
            "SELECT * FROM flights WHERE time_hour = '2013-01-01 10:00:00Z' AND carrier = 'UA' AND flight = 1545",
            "SELECT origin, count(*), sum(distance), round(avg(dep_delay), 1), min(dest), max(arr_delay) FROM flights"
                    + " WHERE dep_delay > 0 AND carrier IN ('UA', 'AA') GROUP BY 1 HAVING count(*) > 1 ORDER BY 2 DESC",
            "SELECT day, carrier, count(DISTINCT dest), avg(distance / 2.5e0) FROM flights"
                    + " WHERE tailnum LIKE 'N1%' OR hour BETWEEN 5 AND 6 GROUP BY day, carrier ORDER BY 3 LIMIT 3",
            "SELECT DISTINCT lower(origin) || '-' || dest, CASE WHEN dep_delay IS NULL THEN 0 ELSE dep_delay * 2 END,"
                    + " coalesce(tailnum, ''), CAST(time_hour AS DATE), date_trunc('day', time_hour),"
                    + " extract(year FROM time_hour) FROM flights WHERE NOT day <> 1 ORDER BY 2 LIMIT 3",
            "SELECT c.name, sum(c.fare) FROM flights f LEFT JOIN carriers c ON c.code = f.carrier GROUP BY c.name",
            "WITH c AS (SELECT code, rank() OVER (ORDER BY fare) AS r FROM carriers) SELECT code FROM c"
                    + " WHERE code IN (SELECT carrier FROM flights) AND r < (SELECT max(day) FROM flights)"
                    + " UNION SELECT 'x'",
            "SELECT * FROM kv WHERE key LIKE 'a%'",
            "EXPLAIN ANALYZE SELECT max(distance) FROM flights WHERE origin = 'JFK'",
            "\\d",
            "\\d flights");
    private static final String CHANGES = "CREATE TABLE carriers (code TEXT PRIMARY KEY, name TEXT, fare DECIMAL(8,2),"
            + " founded DATE, planes INT, load DOUBLE PRECISION, listed BOOLEAN, seen TIMESTAMP);"
            + " INSERT INTO carriers VALUES ('UA', 'United', 1.5, '1926-04-06', 1, 0.5, true, '2013-01-01 10:00:00');"
            + " BEGIN; UPDATE carriers SET planes = planes + 1; DELETE FROM carriers WHERE code = 'AA'; COMMIT";

    private Training() {}

    static void main() throws IOException {
        try (ScratchDirectory scratch = new ScratchDirectory();
                InputStream sample = Demo.sample()) {
            Path file = scratch.path().resolve("flights.csv.gz");
            Files.copy(sample, file);
            String db = scratch.path().resolve("db").toString();
            run(0, "import", db, "flights", file.toString(), "--key", "time_hour,carrier,flight", "--null", "NA");
            transfer(db, scratch.path());
            run(0, "put", db, "kv", "a", "b");
            run(0, "sql", db, CHANGES);
            read(db);
            run(0, "cool", db);
            run(0, "put", db, "flights", "2013-01-01T10:00:00Z", "UA", "1714", "dep_delay=1");
            try (Basalt writer = Basalt.open(Path.of(db))) {
                writer.table("kv").put(new byte[1], new byte[1]);
                read(db);
            }
            run(0, "delete", db, "kv", "a");
            run(0, "inspect", db);
            run(1, "sql", db, "SELECT nothing FROM flights");
            run(0, "--help");
        }
    }

    private static void transfer(String db, Path directory) {
        for (String extension : List.of("parquet", "csv", "jsonl.zst", "json.gz", "avro", "arrow", "bson")) {
            String file = directory.resolve("out." + extension).toString();
            run(0, "export", db, "flights", file);
            run(0, "import", db, "copy", file, "--replace");
        }
        run(0, "export", db, "SELECT origin, count(*) FROM flights GROUP BY origin", "-");
    }

    private static void read(String db) {
        run(0, "get", db, "kv", "a");
        run(0, "get", db, "flights", "2013-01-01T10:00:00Z", "UA", "1545");
        run(0, "scan", db, "flights", "--limit", "5");
        run(0, "sql", db, String.join(";\n", QUERIES));
        run(0, "sql", db, "SELECT * FROM carriers", "--format", "csv");
        run(0, "sql", db, "SELECT * FROM carriers", "--format", "json");
    }

    private static void run(int expectedStatus, String... args) {
        ByteArrayOutputStream notes = new ByteArrayOutputStream();
        if (Main.run(new Output(OutputStream.nullOutputStream(), notes, false), args) != expectedStatus) {
            throw new Failure("basalt " + args[0] + " went wrong in training: " + notes.toString(UTF_8));
        }
    }
}
