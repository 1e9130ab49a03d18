package dev.basalt.bench.suite;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.basalt.Basalt;
import dev.basalt.Durability;
import dev.basalt.Options;
import dev.basalt.Table;
import dev.basalt.bench.result.Target;
import dev.basalt.bench.result.Unit;
import dev.basalt.bench.side.Keyspace;
import dev.basalt.bench.side.Side;
import dev.basalt.bench.side.Store;
import dev.basalt.sql.jdbc.BasaltDataSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Real tables as JSON documents in byte tables: their size and gets beside RocksDB, and aggregations beside DuckDB. */
final class JsonSuites {
    private static final List<RealTable> TABLES = List.of(RealTable.FLIGHTS, RealTable.REQUESTS, RealTable.EARTHQUAKES);
    private static final int FULL_CHECK_PERIOD = 64;
    private static final int WARM_UP_ROUNDS = 2;
    private static final int PHASE_DIVISOR = 10;

    /** A field in a query's text, as its path, the name of its column in the typed table, and its type. */
    private static final Pattern FIELD = Pattern.compile("\\{((?:\\w+\\.)*(\\w+)) (\\w+)}");

    private JsonSuites() {}

    /** Selects the first rows as one column, {@code json}: the earthquakes as their file has them, others as flat objects. */
    private static String query(RealTable table, int limit) {
        Path earthquakes = Path.of(System.getenv(RealTable.FOLDER_VARIABLE), "earthquakes.jsonl.gz");
        return table == RealTable.EARTHQUAKES
                ? "SELECT json FROM read_ndjson_objects(" + RealTable.literal(earthquakes)
                        + ") ORDER BY json ->> 'id' LIMIT " + limit
                : "SELECT to_json(t) AS json FROM (" + table.query(limit) + ") t";
    }

    private static List<String> documents(RealTable table, int limit) throws SQLException {
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = duck.createStatement();
                ResultSet rows = statement.executeQuery(query(table, limit))) {
            List<String> documents = new ArrayList<>();
            while (rows.next()) {
                documents.add(rows.getString(1));
            }
            return documents;
        }
    }

    private static byte[] key(RealTable table, int row) {
        return String.format(Locale.ROOT, "%s:%07d", table, row).getBytes(UTF_8);
    }

    static void gets(Trial trial) throws IOException, SQLException {
        for (RealTable table : TABLES) {
            byte[][] values = documents(table, trial.entries()).stream()
                    .map(document -> document.getBytes(UTF_8))
                    .toArray(byte[][]::new);
            Path folder = Files.createDirectory(trial.directory().resolve(table.toString()));
            try (Store store = trial.side().open(folder, Store.Mode.COLD, 1)) {
                timeGets(trial, table, values, store);
            }
            // RocksDB's text log and options are no part of its data.
            long bytes = 0;
            for (Path file : Linux.files(folder)) {
                bytes += file.getFileName().toString().matches("(LOG|OPTIONS).*") ? 0 : Files.size(file);
            }
            trial.record(table + ", size", Unit.BYTES, Target.of(2), (double) bytes);
        }
    }

    private static void timeGets(Trial trial, RealTable table, byte[][] values, Store store) {
        byte[][] keys = new byte[values.length][];
        Arrays.setAll(keys, row -> key(table, row));
        Keyspace documents = store.table(0);
        for (int row = 0; row < values.length; row++) {
            documents.put(keys[row], values[row]);
        }
        store.compact();
        byte[] found = new byte
                [Arrays.stream(values).mapToInt(value -> value.length).max().orElseThrow()];
        BiConsumer<Integer, Boolean> get = (row, compared) -> {
            int length = documents.get(keys[row], found);
            if (length <= 0 || (compared && !Arrays.equals(found, 0, length, values[row], 0, values[row].length))) {
                throw new WrongAnswer("document " + row + " of " + table + " came back changed");
            }
        };
        // Fills the caches.
        IntStream.range(0, values.length).forEach(row -> get.accept(row, true));
        trial.time(
                table + ", get",
                Target.NO_WORSE,
                step -> get.accept(KeyShape.pick(step, values.length), step % FULL_CHECK_PERIOD == 0));
    }

    static void queries(Trial trial) throws IOException, SQLException {
        List<NamedQuery> queries = NamedQuery.read("json.sql");
        SqlTables typed = new SqlTables(TABLES, Math.min(trial.entries(), SqlTables.REAL_TRIPS));
        List<NamedQuery> overColumns = spelt(queries, "$2", "");
        Map<String, List<@Nullable Object>> expected = new HashMap<>();
        try (Connection referee = typed.inDuckDb("")) {
            for (NamedQuery query : overColumns) {
                expected.put(query.name(), query.ask(referee));
            }
        }
        if (trial.side() == Side.DUCKDB) {
            inDuckDb(trial, queries, expected);
            return;
        }
        try (Basalt db = Basalt.open(trial.directory(), Options.defaults().withDurability(Durability.BUFFERED))) {
            for (RealTable table : TABLES) {
                Table documents = db.table(table + "_json");
                int row = 0;
                for (String document : documents(table, trial.entries())) {
                    documents.put(key(table, row++), document.getBytes(UTF_8));
                }
            }
            typed.inBasalt(db);
            try (Connection connection = new BasaltDataSource(db).getConnection()) {
                List<NamedQuery> overFields = spelt(queries, "JSON_VALUE(value, '\\$.$1' RETURNING $3)", "_json");
                double[] millis = millis(
                        trial,
                        connection,
                        Stream.concat(overFields.stream(), overColumns.stream()).toList(),
                        expected);
                record(trial, queries, millis);
                for (int i = 0; i < queries.size(); i++) {
                    trial.record(
                            queries.get(i).name() + ", times the typed table's time",
                            Unit.FACTOR,
                            Target.NONE,
                            millis[i] / millis[queries.size() + i]);
                }
            }
        }
    }

    private static void inDuckDb(Trial trial, List<NamedQuery> queries, Map<String, List<@Nullable Object>> expected)
            throws SQLException {
        try (Connection duck = new SqlTables(List.of(), 0)
                        .inDuckDb(trial.directory().resolve("json.duckdb").toString());
                Statement setUp = duck.createStatement()) {
            for (RealTable table : TABLES) {
                setUp.execute("CREATE TABLE " + table + "_json AS SELECT json::JSON AS value FROM ("
                        + query(table, trial.entries()) + ")");
            }
            setUp.execute("CHECKPOINT");
            record(trial, queries, millis(trial, duck, spelt(queries, "(value ->> '\\$.$1')::$3", "_json"), expected));
        }
    }

    private static List<NamedQuery> spelt(List<NamedQuery> queries, String field, String tableSuffix) {
        return queries.stream()
                .map(query -> new NamedQuery(
                        query.name(),
                        FIELD.matcher(query.sql()).replaceAll(field).replaceAll("FROM \\w+", "$0" + tableSuffix)))
                .toList();
    }

    /** Each query's mean time, after rounds of them all have warmed the code and the caches. */
    private static double[] millis(
            Trial trial, Connection connection, List<NamedQuery> queries, Map<String, List<@Nullable Object>> expected)
            throws SQLException {
        double[] millis = new double[queries.size()];
        for (int round = 0; round <= WARM_UP_ROUNDS; round++) {
            for (int i = 0; i < millis.length; i++) {
                NamedQuery query = queries.get(i);
                long start = System.nanoTime();
                int runs = 0;
                for (; runs == 0 || System.nanoTime() - start < trial.phaseNanos() / PHASE_DIVISOR; runs++) {
                    query.check(query.ask(connection), Objects.requireNonNull(expected.get(query.name())));
                }
                millis[i] = (System.nanoTime() - start) / 1e6 / runs;
            }
        }
        return millis;
    }

    private static void record(Trial trial, List<NamedQuery> queries, double[] millis) {
        for (int i = 0; i < queries.size(); i++) {
            trial.record(queries.get(i).name(), Unit.MILLISECONDS, Target.of(10), millis[i]);
        }
    }
}
