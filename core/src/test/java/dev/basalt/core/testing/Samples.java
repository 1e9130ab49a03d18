package dev.basalt.core.testing;

import dev.basalt.model.ColumnType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Awkward values of every column type, and their order as worked out from the Java values alone. */
public final class Samples {
    public static final List<ColumnType> TYPES = List.of(
            ColumnType.BOOLEAN,
            ColumnType.INT,
            ColumnType.LONG,
            ColumnType.FLOAT,
            ColumnType.DOUBLE,
            ColumnType.DECIMAL,
            ColumnType.decimal(2, 2),
            ColumnType.decimal(10, 0),
            ColumnType.decimal(18, 2),
            ColumnType.decimal(19, 0),
            ColumnType.decimal(38, 2),
            ColumnType.decimal(38, 10),
            ColumnType.TEXT,
            ColumnType.BYTES,
            ColumnType.JSON,
            ColumnType.DATE,
            ColumnType.TIMESTAMP,
            ColumnType.TIMESTAMP_NANOS,
            ColumnType.INSTANT,
            ColumnType.INSTANT_NANOS);

    private Samples() {}

    public static List<?> of(ColumnType type) {
        return switch (type.kind()) {
            case BOOLEAN -> List.of(false, true);
            case INT -> List.of(Integer.MIN_VALUE, -257, -256, -1, 0, 1, 2, 3, 255, 256, Integer.MAX_VALUE);
            case LONG ->
                IntStream.of(0, 1, 7, 8, 16, 55, 56, 62, 63)
                        .boxed()
                        .flatMap(bit -> Stream.of((1L << bit) - 1, 1L << bit, -(1L << bit), ~(1L << bit)))
                        .toList();
            case FLOAT ->
                List.of(
                        Float.NEGATIVE_INFINITY,
                        -Float.MAX_VALUE,
                        -1f,
                        -0f,
                        0f,
                        Float.MIN_VALUE,
                        0.1f,
                        2.5f,
                        Float.POSITIVE_INFINITY,
                        Float.NaN);
            case DOUBLE ->
                List.of(
                        Double.NEGATIVE_INFINITY,
                        -2.5,
                        -Double.MIN_VALUE,
                        -0.0,
                        0.0,
                        0.1,
                        2.5,
                        0x1p62,
                        Double.MAX_VALUE,
                        Double.POSITIVE_INFINITY,
                        Double.NaN,
                        Double.longBitsToDouble(-1));
            case DECIMAL -> decimals(type);
            case TEXT -> List.of("", "\0", "\0\1", "a", "a\0", "a\0b", "a\1", "ab", "b", "é", "\uFFFD", "😀");
            case BYTES ->
                Stream.of("", "00", "0000", "0001", "00ff", "01", "7f", "80", "ff", "ff00", "ffff")
                        .map(HexFormat.of()::parseHex)
                        .toList();
            case JSON -> List.of("1", "null", " [1, 2] ", "\"é\"", "{\"a\":{}}");
            case DATE ->
                List.of(
                        LocalDate.MIN,
                        LocalDate.of(1969, 12, 31),
                        LocalDate.EPOCH,
                        LocalDate.of(2024, 2, 29),
                        LocalDate.MAX);
            case TIMESTAMP ->
                instants(type)
                        .map(instant -> LocalDateTime.ofInstant(instant, ZoneOffset.UTC))
                        .toList();
            case INSTANT -> instants(type).toList();
        };
    }

    private static List<BigDecimal> decimals(ColumnType type) {
        Stream<BigDecimal> magnitudes = type.precision() == 0
                ? Stream.of(
                                "0",
                                "0.00",
                                "0e5",
                                "1",
                                "1.0",
                                "1.000",
                                "1.001",
                                "0.1",
                                "0.11",
                                "0.099",
                                "2.5",
                                "2.50",
                                "10",
                                "1e1",
                                "100",
                                "101",
                                "1e-127",
                                "1000e127",
                                "9".repeat(38))
                        .map(BigDecimal::new)
                : Stream.of("0", "1", "2", "10", "25", "9".repeat(type.precision()))
                        .map(digits -> new BigDecimal(new BigInteger(digits), type.scale()));
        return magnitudes.flatMap(value -> Stream.of(value, value.negate())).toList();
    }

    private static Stream<Instant> instants(ColumnType type) {
        long tickNanos = type.scale() == 9 ? 1 : 1000;
        return LongStream.of(Long.MIN_VALUE, -14_399_750_000L, -1, 0, 1, 1_700_000_000_123_456L, Long.MAX_VALUE)
                .mapToObj(
                        ticks -> Instant.EPOCH.plus(Duration.ofNanos(tickNanos).multipliedBy(ticks)));
    }

    /** SQL's order: numbers by value with one zero and NaN above all, and text by code point. */
    public static int compare(Object a, Object b) {
        return Integer.signum(
                switch (a) {
                    case Boolean value -> value.compareTo((Boolean) b);
                    case String text ->
                        Arrays.compare(
                                text.codePoints().toArray(),
                                ((String) b).codePoints().toArray());
                    case byte[] bytes -> Arrays.compareUnsigned(bytes, (byte[]) b);
                    case LocalDate date -> date.compareTo((LocalDate) b);
                    case LocalDateTime time -> time.compareTo((LocalDateTime) b);
                    case Instant instant -> instant.compareTo((Instant) b);
                    case Double _, Float _ ->
                        Double.compare(((Number) a).doubleValue() + 0.0, ((Number) b).doubleValue() + 0.0);
                    default -> compareExactly(new BigDecimal(a.toString()), (Number) b);
                });
    }

    private static int compareExactly(BigDecimal a, Number b) {
        if (!(b instanceof Double || b instanceof Float)) {
            return a.compareTo(new BigDecimal(b.toString()));
        }
        double number = b.doubleValue();
        if (!Double.isFinite(number)) {
            return number < 0 ? 1 : -1;
        }
        boolean fitsLong = Math.abs(number) <= 0x1p63 && number == Math.rint(number);
        return a.compareTo(fitsLong ? new BigDecimal(number) : new BigDecimal(b.toString()));
    }
}
