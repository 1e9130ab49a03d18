package dev.basalt.sql;

import dev.basalt.Basalt;
import dev.basalt.Harness;
import dev.basalt.RecordTable;
import dev.basalt.core.testing.ManualClock;
import dev.basalt.core.testing.SimulatedDirectory;
import dev.basalt.model.KeyRange;
import dev.basalt.model.Row;
import dev.basalt.store.Settings;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;

/** The same two tables in Basalt and in DuckDB. Basalt's have a history, which leaves them in a chosen form. */
final class Twins implements AutoCloseable {
    /** Where the rows lie. Each form has overwrites, deletes, range deletes and expired rows behind it. */
    enum Form {
        MEMTABLE,
        ROWS,
        STRIPES,
        MIXED
    }

    static final int SHARDS = 4;
    static final List<String> WORDS = List.of(
            "", "a", "A", "a ", "ab", "abc", "b%", "b_c", "it's", "é", "É", "naïve", "Ωμέγα", "日本", "\uFFFD", "😀",
            "a😀b", "zz");
    static final List<Long> BIG = List.of(
            Long.MIN_VALUE,
            Long.MIN_VALUE + 1,
            -(1L << 53) - 1,
            -2147483649L,
            -1L,
            0L,
            1L,
            2147483648L,
            (1L << 53) + 1,
            Long.MAX_VALUE - 1,
            Long.MAX_VALUE);
    static final List<Double> ODD_DOUBLES =
            List.of(Double.NaN, 0.0, -0.0, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY);
    static final LocalDate FIRST_DAY = LocalDate.of(1969, 11, 20);

    private static final String FACTS = """
            CREATE TABLE facts (shard INTEGER, id BIGINT, i INTEGER, j INTEGER, edge INTEGER, big BIGINT, d DOUBLE,
              f REAL, m DECIMAL(12,2), w DECIMAL(30,4), s VARCHAR, u VARCHAR, b BOOLEAN, day DATE, ts TIMESTAMP,
              seq INTEGER, paid DECIMAL(12,2), tag VARCHAR, PRIMARY KEY (shard, id))""";
    private static final String DIMS =
            "CREATE TABLE dims (name VARCHAR, k BIGINT, x DOUBLE, p DECIMAL(6,1), since DATE, PRIMARY KEY (name))";
    private static final Duration LIFETIME = Duration.ofSeconds(10);
    /** A little over half of a row, so that a table of any size makes two files or more. */
    private static final int FILE_BYTES_PER_ROW = 64;

    final Basalt store;
    final Session session;
    final Connection duck;
    final int idsPerShard;
    private final Random random;
    private final ManualClock clock = new ManualClock();
    private final RecordTable<Row> facts;
    /** The rows of {@code facts} that will be live once the clock has moved on, by their numbers. */
    private final TreeMap<Integer, Object[]> live = new TreeMap<>();

    private final List<Row> originals = new ArrayList<>();

    Twins(Form form, int rows, long seed) throws SQLException {
        this(form, rows, seed, List.of());
    }

    /** Half of the indexes, each a list of columns, are made before the first write and the rest in the midst of them. */
    Twins(Form form, int rows, long seed, List<List<String>> indexes) throws SQLException {
        random = new Random(seed);
        idsPerShard = rows / SHARDS;
        long never = Duration.ofDays(1).toMillis();
        store = Harness.open(
                new SimulatedDirectory(),
                new Settings(false, false, 256 << 20, (long) FILE_BYTES_PER_ROW * rows, never, 0, clock));
        session = new Session(store);
        duck = openDuck();
        for (String table : List.of(FACTS, DIMS)) {
            session.execute(table).close();
            // DuckDB fills a table with no key much sooner.
            run(duck, table.replaceAll(",\\s+PRIMARY KEY \\(.*?\\)", ""));
        }
        facts = store.rows("facts");
        List<Object[]> dims = fillDims();
        indexes.subList(0, indexes.size() / 2).forEach(this::index);
        IntStream.range(0, SHARDS * idsPerShard).forEach(this::put);
        settle(form == Form.MIXED ? Form.STRIPES : form);
        change();
        indexes.subList(indexes.size() / 2, indexes.size()).forEach(this::index);
        settle(form == Form.MIXED ? Form.ROWS : form);
        change();
        settle(form == Form.MIXED ? Form.MEMTABLE : form);
        clock.advance(LIFETIME);
        copyToDuck("facts", live.values());
        copyToDuck("dims", dims);
    }

    private void index(List<String> columns) {
        session.execute("CREATE INDEX ON facts (" + String.join(", ", columns) + ")")
                .close();
    }

    /** As often as not, one that has been replaced or deleted, and so may have left entries in an index. */
    Row anyRowEverWritten() {
        int number = random.nextInt(originals.size());
        boolean gone = random.nextBoolean();
        while (gone
                && live.containsKey(number)
                && facts.schema().row(live.get(number)).equals(originals.get(number))) {
            number = random.nextInt(originals.size());
        }
        return gone || !live.containsKey(number)
                ? originals.get(number)
                : facts.schema().row(live.get(number));
    }

    void settle(Form form) {
        if (form == Form.STRIPES) {
            store.cool();
        } else if (form == Form.ROWS) {
            store.flush();
        }
    }

    private List<Object[]> fillDims() {
        RecordTable<Row> table = store.rows("dims");
        List<Object[]> rows = new ArrayList<>();
        for (String name : WORDS.subList(2, WORDS.size())) {
            for (String suffix : List.of("", "1")) {
                rows.add(new Object[] {
                    name + suffix,
                    orNull(random.nextLong(-6, 20)),
                    orNull(real(5)),
                    orNull(BigDecimal.valueOf(random.nextInt(-50, 50), 1)),
                    orNull(FIRST_DAY.plusDays(random.nextInt(100)))
                });
                table.put(store.schema("dims").orElseThrow().row(rows.getLast()));
            }
        }
        return rows;
    }

    private void change() {
        int rows = SHARDS * idsPerShard;
        random.ints(rows / 30, 0, rows).forEach(this::put);
        random.ints(rows / 50, 0, rows).forEach(number -> {
            facts.delete(key(number));
            live.remove(number);
        });
        int from = random.nextInt(rows - rows / 20);
        int to = from + random.nextInt(rows / 20);
        facts.delete(KeyRange.between(facts.key(key(from)), facts.key(key(to))));
        live.subMap(from, to).clear();
    }

    private Object[] key(int number) {
        return new Object[] {number / idsPerShard - 1, number % idsPerShard - 10L};
    }

    private void put(int number) {
        BigDecimal amount = BigDecimal.valueOf(random.nextInt(-5000, 5000), 2);
        String word = pick(WORDS);
        Object[] row = {
            key(number)[0],
            key(number)[1],
            orNull(random.nextInt(-8, 25)),
            // Long stretches are null or constant, so that statistics can answer for them.
            number / 1500 % 4 == 1 ? null : number / 1500 % 4 == 2 ? (Object) 7 : orNull(random.nextInt(-1000, 1000)),
            orNull(random.nextBoolean() ? random.nextInt() : pick(List.of(Integer.MIN_VALUE, 0, Integer.MAX_VALUE))),
            orNull(random.nextBoolean() ? random.nextLong() : pick(BIG)),
            orNull(real(200)),
            orNull((float) real(10)),
            orNull(amount),
            orNull(
                    random.nextInt(4) == 0
                            ? new BigDecimal(new BigInteger(80, random).subtract(BigInteger.ONE.shiftLeft(79)), 4)
                            : BigDecimal.valueOf(random.nextInt(-40, 40) * 2500L, 4)),
            orNull(word),
            orNull(pick(WORDS) + "/" + random.nextInt(5000) + pick(WORDS)),
            orNull(random.nextBoolean()),
            orNull(FIRST_DAY.plusDays(random.nextInt(100))),
            FIRST_DAY
                    .atStartOfDay()
                    .plusSeconds(number % idsPerShard * (8_640_000L / idsPerShard))
                    .plusNanos(random.nextInt(4) * 250_001_000L),
            // This rises with the key, and the last two go with earlier columns. Stripes have encodings for each.
            number * 2 / 3,
            amount.add(BigDecimal.valueOf(random.nextInt(4), 2)),
            word.isEmpty() ? null : "tag " + word.length()
        };
        Row typed = facts.schema().row(row);
        if (number == originals.size()) {
            originals.add(typed);
        }
        int fate = random.nextInt(40);
        if (fate < 2) {
            facts.put(typed, LIFETIME.multipliedBy(1 + 1000 * fate));
        } else {
            facts.put(typed);
        }
        live.compute(number, (_, _) -> fate == 0 ? null : row);
    }

    /** Quarters, whose sums are exact in any order, with one odd value in so many. */
    private double real(int oddOneIn) {
        return random.nextInt(oddOneIn) == 0 ? pick(ODD_DOUBLES) : random.nextInt(-60, 60) / 4.0;
    }

    private <T> T pick(List<T> values) {
        return values.get(random.nextInt(values.size()));
    }

    private Object orNull(Object value) {
        return random.nextInt(12) == 0 ? null : value;
    }

    private void copyToDuck(String table, Collection<Object[]> rows) throws SQLException {
        run(duck, "CREATE OR REPLACE TABLE spelled AS SELECT CAST(COLUMNS(*) AS VARCHAR) FROM " + table);
        append(duck, "spelled", rows);
        run(duck, "INSERT INTO " + table + " SELECT * FROM spelled");
    }

    /** With the division and the order of nulls that Basalt takes from PostgreSQL. */
    static Connection openDuck() throws SQLException {
        Connection duck = DriverManager.getConnection("jdbc:duckdb:");
        run(duck, "SET integer_division = true; SET default_null_order = 'nulls_last_on_asc_first_on_desc'");
        run(duck, "SET threads = 1; SET autoinstall_known_extensions = false");
        return duck;
    }

    /** To a table whose columns are all text. */
    static void append(Connection duck, String table, Collection<Object[]> rows) throws SQLException {
        try (DuckDBAppender appender = duck.unwrap(DuckDBConnection.class).createAppender(table)) {
            for (Object[] row : rows) {
                appender.beginRow();
                for (Object value : row) {
                    appender.append(
                            value instanceof LocalDateTime time
                                    ? DateTimeFormatter.ISO_DATE_TIME.format(time)
                                    : Objects.toString(value, null));
                }
                appender.endRow();
            }
        }
    }

    /** Returns the update count. */
    static long run(Connection duck, String sql) throws SQLException {
        try (Statement statement = duck.createStatement()) {
            statement.execute(sql);
            return statement.getUpdateCount();
        }
    }

    @Override
    public void close() throws SQLException {
        try (store;
                session;
                duck) {}
    }
}
