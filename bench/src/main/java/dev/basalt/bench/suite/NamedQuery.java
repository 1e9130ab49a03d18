package dev.basalt.bench.suite;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.io.Resources;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One query of a benchmark. */
record NamedQuery(String name, String sql) {
    /** Sums and means of doubles may differ in their last digits. */
    private static final double TOLERANCE = 1e-9;

    /** Reads a resource in which each query is one line, after a comment that names it. */
    static List<NamedQuery> read(String resource) throws IOException {
        List<String> lines = Resources.readLines(requireNonNull(NamedQuery.class.getResource(resource)), UTF_8);
        return IntStream.range(1, lines.size())
                .filter(line -> !lines.get(line).startsWith("--"))
                .mapToObj(line -> new NamedQuery(lines.get(line - 1).substring("-- ".length()), lines.get(line)))
                .toList();
    }

    /** Every cell of the answer, row after row. */
    List<@Nullable Object> ask(Connection connection) throws SQLException {
        List<@Nullable Object> cells = new ArrayList<>();
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            int columns = rows.getMetaData().getColumnCount();
            while (rows.next()) {
                for (int column = 1; column <= columns; column++) {
                    cells.add(rows.getObject(column));
                }
            }
        }
        return cells;
    }

    /** The same query in a text that no cache of plans has seen. */
    NamedQuery respelt(long number) {
        return new NamedQuery(name, sql + " -- " + number);
    }

    void check(List<@Nullable Object> answer, List<@Nullable Object> expected) {
        if (answer.size() != expected.size()) {
            throw new WrongAnswer(name + " gave " + answer.size() + " cells, not " + expected.size());
        }
        for (int cell = 0; cell < answer.size(); cell++) {
            if (!same(answer.get(cell), expected.get(cell))) {
                throw new WrongAnswer(
                        name + " gave " + answer.get(cell) + " in cell " + cell + ", not " + expected.get(cell));
            }
        }
    }

    private static boolean same(@Nullable Object actual, @Nullable Object expected) {
        if (actual instanceof Number left && expected instanceof Number right) {
            boolean whole = !(expected instanceof Double) && !(actual instanceof Double);
            double slack = whole ? 0 : TOLERANCE * Math.abs(right.doubleValue());
            return Math.abs(left.doubleValue() - right.doubleValue()) <= slack;
        }
        return Objects.equals(local(actual), local(expected));
    }

    /** A driver may give a timestamp in either form. */
    private static @Nullable Object local(@Nullable Object cell) {
        return cell instanceof Timestamp time ? time.toLocalDateTime() : cell;
    }
}
