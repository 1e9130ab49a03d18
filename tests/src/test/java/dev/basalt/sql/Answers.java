package dev.basalt.sql;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads the results of both engines, and compares them by value. */
final class Answers {
    /** DuckDB's averages and quotients are doubles. */
    private static final double TOLERANCE = 1e-12;

    private Answers() {}

    static List<List<Object>> of(Session session, String sql, Object... parameters) {
        List<List<Object>> rows = new ArrayList<>();
        try (Result result = session.execute(sql, parameters)) {
            while (result.next()) {
                rows.add(IntStream.range(0, result.columns().size())
                        .mapToObj(result::get)
                        .toList());
            }
        }
        return rows;
    }

    static List<List<Object>> of(Connection duck, String sql) throws SQLException {
        List<List<Object>> rows = new ArrayList<>();
        try (Statement statement = duck.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            int width = result.getMetaData().getColumnCount();
            while (result.next()) {
                List<Object> row = new ArrayList<>();
                for (int column = 1; column <= width; column++) {
                    Object value = result.getObject(column);
                    row.add(value instanceof Timestamp ? result.getObject(column, LocalDateTime.class) : value);
                }
                rows.add(row);
            }
        }
        return rows;
    }

    /** The first difference, if there is one. */
    static Optional<String> difference(Query query, List<List<Object>> expected, List<List<Object>> actual) {
        List<List<Object>> want = canonical(query, expected);
        List<List<Object>> got = canonical(query, actual);
        for (int row = 0; row < Math.max(want.size(), got.size()); row++) {
            List<Object> a = row < want.size() ? want.get(row) : List.of();
            List<Object> b = row < got.size() ? got.get(row) : List.of();
            if (a.size() != b.size() || !IntStream.range(0, a.size()).allMatch(i -> same(a.get(i), b.get(i)))) {
                return Optional.of("row %d: DuckDB has %s of %d rows, Basalt %s of %d"
                        .formatted(row, a, want.size(), b, got.size()));
            }
        }
        return Optional.empty();
    }

    private static List<List<Object>> canonical(Query query, List<List<Object>> rows) {
        Stream<List<Object>> plain = rows.stream()
                .map(row -> row.stream()
                        .map(value -> canonical(value, query.mergesZeros()))
                        .toList());
        return query.ordered() ? plain.toList() : plain.sorted(Answers::compare).toList();
    }

    private static Object canonical(Object value, boolean mergesZeros) {
        if (value instanceof Double || value instanceof Float) {
            double number = ((Number) value).doubleValue();
            return mergesZeros && number == 0 ? 0.0 : number;
        }
        return value instanceof Number ? new BigDecimal(value.toString()).stripTrailingZeros() : value;
    }

    @SuppressWarnings("unchecked")
    private static int compare(List<Object> a, List<Object> b) {
        Comparator<Object> order = Comparator.nullsFirst((x, y) -> ((Comparable<Object>) x).compareTo(y));
        return Arrays.compare(a.toArray(), b.toArray(), order);
    }

    private static boolean same(Object expected, Object actual) {
        if (expected instanceof Double want && actual instanceof Number got && want != 0 && Double.isFinite(want)) {
            return Math.abs(got.doubleValue() / want - 1) < TOLERANCE;
        }
        return Objects.equals(expected, actual)
                || (Objects.equals(expected, 0.0) && actual instanceof BigDecimal exact && exact.signum() == 0);
    }
}
