package dev.basalt.core.filter;

import static java.util.Objects.requireNonNull;

import dev.basalt.core.RangeSet;
import dev.basalt.core.row.Decimals;
import dev.basalt.core.row.Values;
import dev.basalt.model.Column;
import dev.basalt.model.ColumnType;
import dev.basalt.model.Filter;
import dev.basalt.model.KeyRange;
import dev.basalt.model.Limits;
import dev.basalt.model.Schema;
import dev.basalt.model.SchemaException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Turns a {@link Filter} on names and Java values into a {@link Predicate} on ids and stored values. */
public final class FilterBinder {
    private static final BigDecimal LEAST = BigDecimal.valueOf(Long.MIN_VALUE);
    private static final BigDecimal GREATEST = BigDecimal.valueOf(Long.MAX_VALUE);
    /** Far beyond what any column holds, and small enough to compute with. */
    private static final int MAX_CONSTANT_DIGITS = 1000;
    /** Whatever evaluates a predicate recurses this deep. */
    private static final int MAX_DEPTH = 256;

    private final ScanNames names;

    private FilterBinder(ScanNames names) {
        this.names = names;
    }

    /** A filter, or its negation. */
    private record Term(Filter filter, boolean negated) {}

    /**
     * A constant need not fit its column: {@code id < 2.5} and {@code id < 1e30} mean what they say. Against a float or
     * double column it is first rounded to a double, as in SQL.
     */
    public static Predicate bind(Filter filter, Schema schema) {
        return bind(filter, new ScanNames(schema));
    }

    /** For a filter that may name JSON fields. */
    public static Predicate bind(Filter filter, ScanNames names) {
        return new FilterBinder(names).join(new Term(filter, false), true, 0);
    }

    /**
     * Binds the operands of an AND, if {@code all}, or of an OR. A chain of one operator may be of any length, so it is
     * unrolled here without recursion.
     */
    private List<Predicate> operands(Term whole, boolean all, int depth) {
        Limits.check(depth, MAX_DEPTH, "alternations of AND and OR in a filter");
        List<Predicate> operands = new ArrayList<>();
        Deque<Term> pending = new ArrayDeque<>(List.of(whole));
        while (!pending.isEmpty()) {
            Term term = pending.pop();
            boolean negated = term.negated();
            Consumer<Filter> unroll = part -> pending.push(new Term(part, negated));
            switch (term.filter()) {
                case Filter.Not not -> pending.push(new Term(not.filter(), !negated));
                case Filter.IsNull test ->
                    operands.add(
                            new Predicate.IsNull(names.column(test.column()).id(), !negated));
                case Filter.Comparison comparison -> operands.add(compare(comparison, negated));
                case Filter.And and
                when all != negated -> and.filters().reversed().forEach(unroll);
                case Filter.Or or when all == negated -> or.filters().reversed().forEach(unroll);
                case Filter.And _, Filter.Or _ -> operands.addAll(partsOf(join(term, !all, depth + 1), all));
            }
        }
        return operands;
    }

    /** Joins the comparisons on each column into one set, so BETWEEN and IN cost one pass. */
    private Predicate join(Term whole, boolean all, int depth) {
        Map<Integer, List<LongRanges>> longs = new LinkedHashMap<>();
        Map<Integer, List<KeyRange>> strings = new LinkedHashMap<>();
        List<Predicate> others = new ArrayList<>();
        for (Predicate part : operands(whole, all, depth)) {
            // An intersection is the complement of the union of the complements.
            switch (part) {
                case Predicate.LongIn(int id, LongRanges values) ->
                    longs.computeIfAbsent(id, _ -> new ArrayList<>()).add(all ? values.complement() : values);
                case Predicate.BytesIn(int id, RangeSet values) ->
                    strings.computeIfAbsent(id, _ -> new ArrayList<>())
                            .addAll((all ? values.complement() : values).ranges());
                default -> others.add(part);
            }
        }
        List<Predicate> parts = new ArrayList<>();
        longs.forEach((id, sets) -> parts.add(longIn(id, LongRanges.union(sets), all)));
        strings.forEach((id, ranges) -> parts.add(bytesIn(id, RangeSet.of(ranges), all)));
        parts.addAll(others);
        if (parts.size() == 1) {
            return parts.getFirst();
        }
        return all ? new Predicate.And(parts) : new Predicate.Or(parts);
    }

    private static List<Predicate> partsOf(Predicate predicate, boolean all) {
        return switch (predicate) {
            case Predicate.And and when all -> and.parts();
            case Predicate.Or or when !all -> or.parts();
            default -> List.of(predicate);
        };
    }

    private static Predicate longIn(int id, LongRanges values, boolean complement) {
        return new Predicate.LongIn(id, complement ? values.complement() : values);
    }

    private static Predicate bytesIn(int id, RangeSet values, boolean complement) {
        return new Predicate.BytesIn(id, complement ? values.complement() : values);
    }

    private Predicate compare(Filter.Comparison comparison, boolean negated) {
        Column column = names.column(comparison.column());
        ColumnType type = column.type();
        Filter.Operator operator = comparison.operator();
        if (operator == Filter.Operator.STARTS_WITH
                && (type.isStoredAsLong() || type.kind() == ColumnType.Kind.DECIMAL)) {
            throw new SchemaException(
                    "column " + column.name() + " is " + type + ", and only text and bytes have prefixes");
        }
        return type.isStoredAsLong()
                ? longIn(column.id(), longs(column, operator, comparison.value()), negated)
                : bytesIn(column.id(), strings(column, operator, comparison.value()), negated);
    }

    private static LongRanges longs(Column column, Filter.Operator operator, Object value) {
        // The stored values from first to last equal the constant. If none does, first is last + 1.
        BigDecimal first;
        BigDecimal last;
        if (column.type().isFloating()) {
            double number = value instanceof Double || value instanceof Float
                    ? ((Number) value).doubleValue()
                    : Values.number(column, value).doubleValue();
            first = BigDecimal.valueOf(Values.sortable(number == 0 ? -0.0 : number));
            last = BigDecimal.valueOf(Values.sortable(number == 0 ? 0.0 : number));
        } else {
            BigDecimal exact = inStoredUnits(column, value);
            first = exact.setScale(0, RoundingMode.CEILING);
            last = exact.setScale(0, RoundingMode.FLOOR);
        }
        return switch (operator) {
            case LESS -> between(LEAST, first.subtract(BigDecimal.ONE));
            case GREATER -> between(last.add(BigDecimal.ONE), GREATEST);
            default -> between(first, last);
        };
    }

    private static LongRanges between(BigDecimal low, BigDecimal high) {
        BigDecimal from = low.max(LEAST);
        BigDecimal to = high.min(GREATEST);
        return from.compareTo(to) > 0 ? LongRanges.EMPTY : LongRanges.between(from.longValue(), to.longValue());
    }

    private static BigDecimal inStoredUnits(Column column, Object value) {
        BigDecimal units = switch (column.type().kind()) {
            case BOOLEAN, DATE -> BigDecimal.valueOf(Values.toLong(column, value));
            case TIMESTAMP, INSTANT -> {
                Instant instant = Values.instant(column, value);
                yield BigDecimal.valueOf(instant.getEpochSecond()).add(BigDecimal.valueOf(instant.getNano(), 9));
            }
            default -> number(column, value);
        };
        return units.scaleByPowerOfTen(column.type().scale());
    }

    private static BigDecimal number(Column column, Object value) {
        if ((value instanceof Double || value instanceof Float) && !Double.isFinite(((Number) value).doubleValue())) {
            return BigDecimal.valueOf(((Number) value).doubleValue() < 0 ? -1 : 1, -MAX_CONSTANT_DIGITS);
        }
        BigDecimal number = Values.number(column, value);
        Limits.check(Math.abs((long) number.scale()), MAX_CONSTANT_DIGITS, "decimal places or exponent in a constant");
        Limits.check(number.precision(), MAX_CONSTANT_DIGITS, "digits in a constant");
        return number;
    }

    private static RangeSet strings(Column column, Filter.Operator operator, Object value) {
        KeyRange equal;
        if (column.type().kind() == ColumnType.Kind.DECIMAL) {
            byte[] encoded = Decimals.encode(number(column, value));
            equal = KeyRange.prefix(Arrays.copyOf(encoded, Decimals.valueLength(encoded.length)));
        } else {
            byte[] bytes = column.type().equals(ColumnType.BYTES) && !(value instanceof String)
                    ? Values.toBytes(column, value)
                    : Values.utf8(column, value);
            equal = operator == Filter.Operator.STARTS_WITH ? KeyRange.prefix(bytes) : KeyRange.closed(bytes, bytes);
        }
        return RangeSet.of(List.of(
                switch (operator) {
                    case LESS -> KeyRange.before(equal.start());
                    case GREATER -> KeyRange.from(requireNonNull(equal.end()));
                    default -> equal;
                }));
    }
}
