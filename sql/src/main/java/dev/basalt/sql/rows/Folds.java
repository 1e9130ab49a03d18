package dev.basalt.sql.rows;

import static java.util.Objects.requireNonNull;

import dev.basalt.core.row.Decimals;
import dev.basalt.model.ColumnType;
import dev.basalt.model.Limits;
import dev.basalt.model.SchemaException;
import dev.basalt.query.group.Measure;
import dev.basalt.query.rows.SortKey;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/** The aggregates, by name. */
public final class Folds {
    private final String name;
    private final List<Integer> arguments;
    private final List<ColumnType> types;

    private Folds(String name, List<Integer> arguments, List<ColumnType> types) {
        this.name = name;
        this.arguments = arguments;
        this.types = types;
    }

    /** Arguments and sort keys are places in rows that have these types. */
    public static Fold<?> of(
            String name, List<Integer> arguments, boolean distinct, List<SortKey> order, List<ColumnType> types) {
        if (name.startsWith("PERCENTILE_")) {
            return Ranked.percentile(name.endsWith("CONT"), arguments.getFirst(), order.getFirst(), types);
        }
        Fold<?> fold = new Folds(name, arguments, types).plain();
        if (!distinct && order.isEmpty()) {
            return fold;
        }
        return Fold.ofRows(fold.type(), -1, fold.empty(), given -> {
            Set<List<@Nullable Object>> seen = new HashSet<>();
            List<@Nullable Object[]> rows = new ArrayList<>(given);
            rows.sort(RowValues.order(order));
            return fold.resultOf(rows.stream()
                    .filter(row -> !distinct || seen.add(RowValues.key(RowValues.pick(row, arguments))))
                    .toList());
        });
    }

    private Fold<?> plain() {
        return switch (name) {
            case "COUNT", "REGR_COUNT" -> count();
            case "SUM" -> total(Measure.Kind.SUM);
            case "AVG" -> total(Measure.Kind.AVG);
            case "MIN", "EVERY", "BOOL_AND" -> extreme(first(), -1);
            case "MAX", "SOME", "BOOL_OR" -> extreme(first(), 1);
            case "ANY_VALUE" -> Fold.<Object>of(types.get(first()), row -> row[first()], (a, _) -> a, value -> value);
            case "COUNTIF", "COUNT_IF" -> count().where(first());

            case "ARG_MIN", "MIN_BY" -> extreme(arguments.get(1), -1);
            case "ARG_MAX", "MAX_BY" -> extreme(arguments.get(1), 1);
            case "BIT_AND" -> bits((a, b) -> a & b);
            case "BIT_OR" -> bits((a, b) -> a | b);
            case "BIT_XOR" -> bits((a, b) -> a ^ b);
            case "LISTAGG", "STRING_AGG" -> joined();
            case "MODE" -> Ranked.mode(first(), types);
            case "MEDIAN" -> Ranked.median(first(), types);
            default -> {
                Function<Moments, @Nullable Object> formula = Moments.formula(name);
                if (formula == null) {
                    throw new SchemaException("the aggregate " + name.toLowerCase(Locale.ROOT) + " is not supported");
                }
                arguments.forEach(column -> require(Number.class, column));
                yield Moments.fold(first(), arguments.getLast(), formula);
            }
        };
    }

    private int first() {
        return arguments.getFirst();
    }

    private void require(Class<?> family, int column) {
        if (!family.isAssignableFrom(types.get(column).kind().javaType())) {
            throw new SchemaException("cannot apply " + name.toLowerCase(Locale.ROOT) + " to " + types.get(column));
        }
    }

    private boolean hasNull(@Nullable Object[] row) {
        for (int column : arguments) {
            if (row[column] == null) {
                return true;
            }
        }
        return false;
    }

    private Fold<Long> count() {
        return new Fold<>(ColumnType.LONG, row -> hasNull(row) ? null : 1L, Long::sum, count -> count, 0L, false);
    }

    private record Total<T>(T sum, long count) {}

    private Fold<?> total(Measure.Kind kind) {
        int column = first();
        require(Number.class, column);
        ColumnType type = new Measure(kind, column, false).type(types);
        boolean mean = kind == Measure.Kind.AVG;
        if (type.isFloating()) {
            return Fold.<Total<Double>>of(
                    type,
                    row -> row[column] instanceof Number value ? new Total<>(value.doubleValue(), 1) : null,
                    (a, b) -> new Total<>(a.sum + b.sum, a.count + b.count),
                    total -> mean ? total.sum / total.count : total.sum);
        } else if (type.equals(ColumnType.LONG)) {
            return Fold.<Long>of(
                    type,
                    row -> row[column] instanceof Number value ? value.longValue() : null,
                    Math::addExact,
                    sum -> sum);
        }
        return Fold.<Total<BigDecimal>>of(
                type,
                row -> row[column] instanceof Number value ? new Total<>(exact(value), 1) : null,
                (a, b) -> new Total<>(a.sum.add(b.sum), a.count + b.count),
                total -> mean ? Decimals.divide(total.sum, BigDecimal.valueOf(total.count)) : total.sum);
    }

    static BigDecimal exact(Number value) {
        return value instanceof BigDecimal number ? number : BigDecimal.valueOf(value.longValue());
    }

    /** The first argument, from the row that is least or greatest in a column. */
    private Fold<?> extreme(int by, int sign) {
        return Fold.<@Nullable Object[]>of(
                types.get(first()),
                row -> hasNull(row) ? null : row,
                (a, b) ->
                        Integer.signum(RowValues.compare(requireNonNull(b[by]), requireNonNull(a[by]))) == sign ? b : a,
                row -> row[first()]);
    }

    private Fold<?> bits(LongBinaryOperator operator) {
        ColumnType type = types.get(first());
        boolean narrow = type.equals(ColumnType.INT);
        require(narrow ? Integer.class : Long.class, first());
        return Fold.<Long>of(
                type,
                row -> row[first()] instanceof Number value ? value.longValue() : null,
                operator::applyAsLong,
                bits -> narrow ? (Object) bits.intValue() : (Object) bits);
    }

    private Fold<?> joined() {
        arguments.forEach(column -> require(String.class, column));
        return Fold.ofRows(ColumnType.TEXT, first(), null, rows -> {
            StringBuilder text = new StringBuilder();
            for (int i = 0; i < rows.size(); i++) {
                Object separator = arguments.size() > 1 ? rows.get(i)[arguments.get(1)] : ",";
                text.append(i == 0 || separator == null ? "" : separator).append(rows.get(i)[first()]);
                Limits.check(text.length(), Limits.VALUE_BYTES, "characters in an aggregated string");
            }
            return text.toString();
        });
    }
}
