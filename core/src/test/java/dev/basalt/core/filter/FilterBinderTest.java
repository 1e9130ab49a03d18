package dev.basalt.core.filter;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.basalt.core.row.Cells;
import dev.basalt.core.testing.RowFilter;
import dev.basalt.core.testing.Samples;
import dev.basalt.model.ColumnType;
import dev.basalt.model.Filter;
import dev.basalt.model.LimitException;
import dev.basalt.model.Row;
import dev.basalt.model.Schema;
import dev.basalt.model.SchemaException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Bound filters are compared with a plain three-valued evaluation on Java values, where null stands for unknown. */
class FilterBinderTest {
    private static final List<Object> NUMBERS = Samples.TYPES.stream()
            .filter(FilterBinderTest::isNumber)
            .<Object>flatMap(type -> Samples.of(type).stream())
            .distinct()
            .toList();

    static List<ColumnType> types() {
        return Samples.TYPES;
    }

    private static boolean isNumber(ColumnType type) {
        return Number.class.isAssignableFrom(type.kind().javaType());
    }

    private static Schema schemaOf(ColumnType a, ColumnType b) {
        return Schema.builder()
                .column("a", a)
                .column("b", b)
                .column("id", ColumnType.INT)
                .key("id")
                .build();
    }

    /** Many of these do not fit the column. */
    private static List<?> constantsFor(ColumnType type) {
        return switch (type.kind()) {
            case TIMESTAMP -> concat(Samples.of(ColumnType.TIMESTAMP), Samples.of(ColumnType.TIMESTAMP_NANOS));
            case INSTANT -> concat(Samples.of(ColumnType.INSTANT), Samples.of(ColumnType.INSTANT_NANOS));
            default -> isNumber(type) ? NUMBERS : Samples.of(type);
        };
    }

    private static List<?> concat(List<?> first, List<?> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }

    private static List<Row> rowsOf(Schema schema, int bValues) {
        List<?> aNull = Collections.singletonList(null);
        List<?> bs = concat(aNull, Samples.of(schema.column("b").type()));
        return concat(aNull, Samples.of(schema.column("a").type())).stream()
                .flatMap(a -> bs.stream().limit(bValues).map(b -> schema.row(a, b, 0)))
                .toList();
    }

    private static List<Row> passing(Filter filter, List<Row> rows) {
        Schema schema = rows.getFirst().schema();
        RowFilter bound = RowFilter.of(FilterBinder.bind(filter, schema), schema);
        Cells cells = new Cells(3);
        return rows.stream()
                .filter(row -> {
                    IntStream.range(0, 3)
                            .forEach(i -> cells.set(i, schema.columns().get(i), row.get(i)));
                    return bound.passes(cells);
                })
                .toList();
    }

    private static void assertAgrees(Filter filter, List<Row> rows) {
        assertEquals(
                rows.stream()
                        .filter(row -> Objects.equals(evaluate(filter, row), true))
                        .toList(),
                passing(filter, rows),
                filter::toString);
    }

    private static Boolean evaluate(Filter filter, Row row) {
        return switch (filter) {
            case Filter.IsNull test -> row.get(test.column()) == null;
            case Filter.Not not ->
                Optional.ofNullable(evaluate(not.filter(), row))
                        .map(known -> !known)
                        .orElse(null);
            case Filter.And and -> decide(and.filters(), false, row);
            case Filter.Or or -> decide(or.filters(), true, row);
            case Filter.Comparison test -> row.get(test.column()) == null ? null : holds(row.get(test.column()), test);
        };
    }

    private static Boolean decide(List<Filter> filters, boolean decisive, Row row) {
        List<Boolean> results =
                filters.stream().map(filter -> evaluate(filter, row)).toList();
        return results.contains(decisive) ? Boolean.valueOf(decisive) : results.contains(null) ? null : !decisive;
    }

    private static boolean holds(Object cell, Filter.Comparison test) {
        return switch (test.operator()) {
            case EQUAL -> Samples.compare(cell, test.value()) == 0;
            case LESS -> Samples.compare(cell, test.value()) < 0;
            case GREATER -> Samples.compare(cell, test.value()) > 0;
            case STARTS_WITH -> hex(cell).startsWith(hex(test.value()));
        };
    }

    private static String hex(Object value) {
        return HexFormat.of().formatHex(value instanceof String text ? text.getBytes(UTF_8) : (byte[]) value);
    }

    private static List<Filter> comparisons(String column, ColumnType type) {
        int operators = type.isStoredAsLong() || isNumber(type) ? 3 : 4;
        return constantsFor(type).stream()
                .<Filter>flatMap(value -> Stream.of(Filter.Operator.values())
                        .limit(operators)
                        .map(operator -> new Filter.Comparison(column, operator, value)))
                .toList();
    }

    @ParameterizedTest
    @MethodSource("types")
    void everyComparisonAndItsNegationMeanWhatTheySay(ColumnType type) {
        List<Row> rows = rowsOf(schemaOf(type, ColumnType.INT), 1);
        for (Filter comparison : comparisons("a", type)) {
            assertAgrees(comparison, rows);
            assertAgrees(Filter.not(comparison), rows);
        }
    }

    @ParameterizedTest
    @MethodSource("types")
    void nestedFiltersFollowThreeValuedLogic(ColumnType type) {
        Random random = new Random(1);
        List<Row> rows = rowsOf(schemaOf(type, ColumnType.TEXT), 5);
        List<List<Filter>> leaves = List.of(
                comparisons("a", type),
                comparisons("a", type),
                comparisons("b", ColumnType.TEXT),
                List.of(Filter.isNull("a"), Filter.isNull("b")));
        for (int i = 0; i < 150; i++) {
            assertAgrees(anyFilter(leaves, 4, random), rows);
        }
    }

    private static Filter anyFilter(List<List<Filter>> leaves, int depth, Random random) {
        Supplier<Filter> inner = () -> anyFilter(leaves, depth - 1, random);
        List<Filter> family = leaves.get(random.nextInt(leaves.size()));
        return switch (depth == 0 ? 0 : random.nextInt(4)) {
            case 0 -> family.get(random.nextInt(family.size()));
            case 1 -> Filter.not(inner.get());
            case 2 ->
                new Filter.And(Stream.generate(inner).limit(random.nextInt(4)).toList());
            default ->
                new Filter.Or(Stream.generate(inner).limit(random.nextInt(4)).toList());
        };
    }

    @Test
    void longChainsBindWithoutExhaustingTheStack() {
        Schema schema = schemaOf(ColumnType.INT, ColumnType.TEXT);
        List<Row> rows = List.of(schema.row(19_998, "", 0), schema.row(19_999, "", 0), schema.row(null, "", 0));
        Filter any = Filter.equal("a", 0);
        Filter none = Filter.all();
        Filter negated = Filter.equal("a", 19_998);
        for (int i = 1; i < 10_000; i++) {
            any = any.or(Filter.equal("a", 2 * i));
            none = Filter.notEqual("a", 2 * i).and(none);
            negated = Filter.not(Filter.not(Filter.not(negated)));
        }
        assertEquals(List.of(rows.get(0)), passing(any, rows));
        assertEquals(List.of(rows.get(1)), passing(none, rows));
        assertEquals(List.of(rows.get(1)), passing(negated, rows));
    }

    @Test
    void alternatingAndWithOrIsRefusedOnlyPastTheLimit() {
        List<Row> rows = rowsOf(schemaOf(ColumnType.INT, ColumnType.TEXT), 2);
        assertAgrees(alternating(128), rows);
        assertThrows(LimitException.class, () -> passing(alternating(10_000), rows));
    }

    private static Filter alternating(int pairs) {
        Filter filter = Filter.isNull("a");
        for (int i = 0; i < pairs; i++) {
            filter = filter.or(Filter.equal("a", i)).and(Filter.isNull("b"));
        }
        return filter;
    }

    @Test
    void aFilterKeepsItsPartsWhenTheCallersListChanges() {
        List<Filter> parts = new ArrayList<>(List.of(Filter.isNull("a")));
        Filter.And and = new Filter.And(parts);
        Filter.Or or = new Filter.Or(parts);
        parts.clear();
        assertEquals(List.of(Filter.isNull("a")), and.filters());
        assertEquals(List.of(Filter.isNull("a")), or.filters());
    }

    @Test
    void constantsThatMakeNoSenseAreRefused() {
        Schema schema = schemaOf(ColumnType.DECIMAL, ColumnType.TEXT);
        for (Filter filter : List.of(
                Filter.equal("absent", 1),
                Filter.equal("a", "1"),
                Filter.equal("b", 1),
                Filter.startsWith("a", 1),
                Filter.startsWith("id", 1))) {
            assertThrows(SchemaException.class, () -> FilterBinder.bind(filter, schema));
        }
        for (Object huge : List.of(new BigDecimal("1e999999999"), BigInteger.ONE.shiftLeft(120_000))) {
            assertThrows(LimitException.class, () -> FilterBinder.bind(Filter.less("a", huge), schema));
        }
    }

    @Test
    void longRangesAnswerForWholeSpans() {
        LongRanges set =
                LongRanges.union(List.of(LongRanges.between(7, 7), LongRanges.between(3, 4), LongRanges.between(1, 2)));
        Set<Long> members = Set.of(1L, 2L, 3L, 4L, 7L);
        for (long min = 0; min < 9; min++) {
            for (long max = min; max < 9; max++) {
                assertEquals(LongStream.rangeClosed(min, max).anyMatch(members::contains), set.overlaps(min, max));
                assertEquals(LongStream.rangeClosed(min, max).allMatch(members::contains), set.encloses(min, max));
            }
        }
    }
}
