package dev.basalt.query;

import dev.basalt.model.ColumnType;
import dev.basalt.model.Row;
import dev.basalt.model.Schema;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Function;

/** Rows with a column of every type, whose values are few, or many, or awkward. */
final class RandomRows {
    private record Source(String name, ColumnType type, Function<Random, Object> values) {}

    private static final List<Source> SOURCES = List.of(
            new Source("flag", ColumnType.BOOLEAN, Random::nextBoolean),
            new Source("small", ColumnType.INT, r -> r.nextInt(-5, 20)),
            new Source("int", ColumnType.INT, Random::nextInt),
            new Source("long", ColumnType.LONG, Random::nextLong),
            new Source("top", ColumnType.LONG, r -> Long.MAX_VALUE - r.nextInt(3)),
            new Source("ends", ColumnType.LONG, r -> pick(r, Long.MIN_VALUE, Long.MAX_VALUE, 0L)),
            new Source("float", ColumnType.FLOAT, r -> pick(r, 0f, -0f, 0.1f, -2.5f, Float.MIN_VALUE, Float.MAX_VALUE)),
            new Source("zeros", ColumnType.DOUBLE, r -> pick(r, 0.0, -0.0)),
            new Source("double", ColumnType.DOUBLE, r -> Math.scalb(r.nextGaussian(), r.nextInt(-60, 60))),
            new Source(
                    "odd",
                    ColumnType.DOUBLE,
                    r -> r.nextInt(500) > 0
                            ? (Object) (r.nextInt(100) / 10.0)
                            : pick(r, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY)),
            new Source("price", ColumnType.decimal(18, 2), r -> BigDecimal.valueOf(r.nextLong() / 10, 2)),
            new Source(
                    "wide",
                    ColumnType.decimal(38, 3),
                    r -> signed(r, new BigDecimal(new BigInteger(r.nextInt(126), r), 3))),
            new Source(
                    "spelt",
                    ColumnType.DECIMAL,
                    r -> BigDecimal.valueOf(r.nextInt(-9, 9) * 25L, 1).setScale(r.nextInt(1, 4))),
            new Source(
                    "scaled",
                    ColumnType.DECIMAL,
                    r -> signed(r, new BigDecimal(new BigInteger(r.nextInt(66), r), r.nextInt(-2, 5)))),
            new Source("city", ColumnType.TEXT, r -> pick(r, "", "Oslo", "Os", "Zürich", "\uFFFD", "😀", "a\0")),
            new Source("name", ColumnType.TEXT, r -> "a long shared prefix ".repeat(r.nextInt(5)) + r.nextInt(100_000)),
            new Source(
                    "bytes",
                    ColumnType.BYTES,
                    r -> Arrays.copyOf(new byte[] {(byte) (r.nextInt(4) * 80)}, r.nextInt(3))),
            new Source("json", ColumnType.JSON, r -> "[" + r.nextInt(50) + "]"),
            new Source("day", ColumnType.DATE, r -> LocalDate.ofEpochDay(r.nextInt(-200, 200))),
            new Source(
                    "time",
                    ColumnType.TIMESTAMP,
                    r -> LocalDateTime.of(1969, 12, 31, 23, 0).plusMinutes(r.nextInt(120))),
            new Source("instant", ColumnType.INSTANT_NANOS, r -> Instant.EPOCH.plusNanos(r.nextInt(-9, 9))),
            new Source("nothing", ColumnType.TEXT, _ -> null));

    static final Schema SCHEMA = schema();

    private RandomRows() {}

    private static Schema schema() {
        Schema.Builder builder = Schema.builder().column("id", ColumnType.LONG);
        SOURCES.forEach(source -> builder.column(source.name(), source.type()));
        return builder.key("id").build();
    }

    /** Stretches of keys have no nulls, some, or nothing else, at different places in each column. */
    static Row row(long id, Random random) {
        List<Object> values = new ArrayList<>(List.of(id));
        for (Source source : SOURCES) {
            long stretch = (id / 2100 + values.size()) % 4;
            boolean isNull = stretch == 0 || (stretch == 1 && random.nextInt(5) == 0);
            values.add(isNull ? null : source.values().apply(random));
        }
        return SCHEMA.row(values.toArray());
    }

    private static Object pick(Random random, Object... values) {
        return values[random.nextInt(values.length)];
    }

    private static BigDecimal signed(Random random, BigDecimal value) {
        return random.nextBoolean() ? value : value.negate();
    }
}
