package dev.basalt.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.Basalt;
import dev.basalt.Durability;
import dev.basalt.Options;
import dev.basalt.sql.model.SqlState;
import dev.basalt.sql.model.StatementException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A store with two small tables. Results are written with commas between values and spaces between rows. */
abstract class SqlFixture {
    @TempDir
    Path directory;

    Basalt store;
    Session session;

    @BeforeEach
    void open() {
        store = Basalt.open(directory, Options.defaults().withDurability(Durability.BUFFERED));
        session = new Session(store);
        run("CREATE TABLE t (id BIGINT PRIMARY KEY, g INT, x INT, s TEXT)");
        run(
                "INSERT INTO t VALUES (1, 1, 10, 'a'), (2, 1, 20, 'b'), (3, 2, NULL, NULL), (4, 2, 20, 'é'), (5, NULL, 5, 'a')");
        run("CREATE TABLE u (g INT, n INT, name TEXT, PRIMARY KEY (g, n))");
        run("INSERT INTO u VALUES (1, 1, 'one'), (1, 2, 'uno'), (2, 1, 'two'), (4, 7, NULL)");
    }

    @AfterEach
    void close() {
        session.close();
        store.close();
    }

    long run(String sql, @Nullable Object... parameters) {
        try (Result result = session.execute(sql, parameters)) {
            return result.updateCount();
        }
    }

    String rows(String sql, @Nullable Object... parameters) {
        return String.join(" ", lines(session, sql, parameters));
    }

    static List<String> lines(Session session, String sql, @Nullable Object... parameters) {
        List<String> lines = new ArrayList<>();
        try (Result result = session.execute(sql, parameters)) {
            while (result.next()) {
                StringJoiner line = new StringJoiner(",");
                for (int column = 0; column < result.columns().size(); column++) {
                    line.add(
                            switch (result.get(column)) {
                                case null -> "-";
                                case byte[] bytes -> new String(bytes, UTF_8);
                                case BigDecimal number ->
                                    number.stripTrailingZeros().toPlainString();
                                case Object other -> other.toString();
                            });
                }
                lines.add(line.toString());
            }
        }
        return lines;
    }

    static String any(List<String> choices, Random random) {
        return choices.get(random.nextInt(choices.size()));
    }

    void gives(String expected, String sql, @Nullable Object... parameters) {
        assertEquals(expected, rows(sql, parameters), sql);
    }

    void plans(String expected, String sql, @Nullable Object... parameters) {
        String plan = String.join("\n", lines(session, "EXPLAIN " + sql, parameters));
        assertTrue(plan.contains(expected), plan);
    }

    StatementException fails(SqlState state, String sql, @Nullable Object... parameters) {
        StatementException failure = assertThrows(StatementException.class, () -> rows(sql, parameters));
        assertEquals(state, failure.state(), failure::toString);
        return failure;
    }
}
