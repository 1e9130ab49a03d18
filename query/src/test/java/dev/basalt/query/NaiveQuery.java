package dev.basalt.query;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.basalt.core.row.Decimals;
import dev.basalt.model.ColumnType;
import dev.basalt.model.Row;
import dev.basalt.model.Schema;
import dev.basalt.query.group.Measure;
import dev.basalt.query.rows.SortKey;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** The same answers from Java values, one row at a time. It shares with the engine only the rule for dividing decimals. */
final class NaiveQuery {
    private NaiveQuery() {}

    static List<List<Object>> run(Schema schema, List<Row> rows, List<String> groupBy, List<Aggregate> aggregates) {
        Comparator<Row> order = (_, _) -> 0;
        for (String column : groupBy) {
            order = order.thenComparing(row -> row.get(column), Comparator.nullsLast(NaiveQuery::compareAsKeys));
        }
        Map<Row, List<Row>> groups = new TreeMap<>(order);
        rows.forEach(row -> groups.computeIfAbsent(row, _ -> new ArrayList<>()).add(row));
        List<Map<Object, Object>> spellings =
                groupBy.stream().map(column -> spellings(rows, column)).toList();
        List<List<Object>> result = new ArrayList<>();
        for (List<Row> group : groupBy.isEmpty() ? List.of(rows) : groups.values()) {
            List<Object> out = new ArrayList<>();
            for (int i = 0; i < groupBy.size(); i++) {
                Object value = group.getFirst().get(groupBy.get(i));
                out.add(value instanceof BigDecimal ? spellings.get(i).get(value) : withoutNegativeZero(value));
            }
            aggregates.forEach(aggregate -> out.add(aggregate(schema, aggregate, group)));
            result.add(out);
        }
        return result;
    }

    /** Each decimal's spelling with the largest scale. */
    private static Map<Object, Object> spellings(List<Row> rows, String column) {
        Map<Object, Object> spellings = new TreeMap<>(NaiveQuery::compareAsKeys);
        for (Row row : rows) {
            if (row.get(column) instanceof BigDecimal value) {
                spellings.merge(value, value, (a, b) -> ((BigDecimal) a).scale() > ((BigDecimal) b).scale() ? a : b);
            }
        }
        return spellings;
    }

    private static Object aggregate(Schema schema, Aggregate aggregate, List<Row> group) {
        String column = aggregate.column().orElse(null);
        if (column == null) {
            return (long) group.size();
        }
        List<Object> values = group.stream()
                .map(row -> row.get(column))
                .filter(Objects::nonNull)
                .toList();
        Measure.Kind kind = aggregate.measure(schema, List.of(column)).kind();
        ColumnType type = schema.column(column).type();
        if (values.isEmpty() && kind != Measure.Kind.COUNT) {
            return null;
        }
        return switch (kind) {
            case COUNT -> (long) values.size();
            case MIN -> Collections.min(values, NaiveQuery::compare);
            case MAX -> Collections.max(values, NaiveQuery::compare);
            case SUM -> {
                if (type.isFloating()) {
                    yield floatingSum(values);
                }
                yield type.equals(ColumnType.INT) ? (Object) exactSum(values).longValueExact() : exactSum(values);
            }
            case AVG -> {
                if (type.isFloating()) {
                    yield floatingSum(values) / values.size();
                }
                yield Decimals.divide(exactSum(values), new BigDecimal(values.size()));
            }
            default -> throw new AssertionError("a Query has no " + kind);
        };
    }

    static double floatingSum(List<?> values) {
        return values.stream()
                .mapToDouble(value -> ((Number) value).doubleValue())
                .filter(value -> !Double.isFinite(value))
                .reduce(Double::sum)
                .orElseGet(() -> exactSum(values).doubleValue());
    }

    private static BigDecimal exactSum(List<?> values) {
        return values.stream()
                .map(value -> switch (value) {
                    case BigDecimal decimal -> decimal;
                    case Long whole -> new BigDecimal(whole);
                    default -> new BigDecimal(((Number) value).doubleValue());
                })
                .reduce(BigDecimal.ZERO, BigDecimal::add);
    }

    private static Object withoutNegativeZero(Object value) {
        return switch (value) {
            case Double number -> number + 0.0;
            case Float number -> number + 0.0f;
            case null, default -> value;
        };
    }

    static int compareAsKeys(Object a, Object b) {
        return a instanceof BigDecimal decimal
                ? decimal.compareTo((BigDecimal) b)
                : compare(withoutNegativeZero(a), withoutNegativeZero(b));
    }

    @SuppressWarnings("unchecked") // Both come from one column.
    private static int compare(Object a, Object b) {
        return switch (a) {
            case byte[] bytes -> Arrays.compareUnsigned(bytes, (byte[]) b);
            case String text -> Arrays.compareUnsigned(text.getBytes(UTF_8), ((String) b).getBytes(UTF_8));
            // Of equal decimals, min and max go by the scale's stored byte.
            case BigDecimal decimal ->
                Comparator.<BigDecimal>naturalOrder()
                        .thenComparingInt(value -> value.scale() & 0xFF)
                        .compare(decimal, (BigDecimal) b);
            default -> ((Comparable<Object>) a).compareTo(b);
        };
    }

    static Comparator<List<Object>> order(List<SortKey> keys) {
        Comparator<List<Object>> order = (_, _) -> 0;
        for (SortKey key : keys) {
            Comparator<Object> values = key.descending() ? (a, b) -> compareAsKeys(b, a) : NaiveQuery::compareAsKeys;
            order = order.thenComparing(
                    row -> row.get(key.column()),
                    key.nullsFirst() ? Comparator.nullsFirst(values) : Comparator.nullsLast(values));
        }
        return order;
    }
}
