package dev.basalt.core.row;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.core.Keys;
import dev.basalt.model.Column;
import dev.basalt.model.ColumnType;
import dev.basalt.model.LimitException;
import dev.basalt.model.Limits;
import dev.basalt.model.SchemaException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class ValuesTest {
    private static Object stored(ColumnType type, Object value) {
        Cells cells = new Cells(1);
        cells.set(0, new Column(1, "price", type, false), value);
        return cells.get(0, type);
    }

    private static void assertRefused(ColumnType type, Object... values) {
        for (Object value : values) {
            SchemaException refusal =
                    assertThrows(SchemaException.class, () -> stored(type, value), type + " took " + value);
            assertTrue(refusal.getMessage().contains("price"), refusal.getMessage());
        }
    }

    @Test
    void numbersThatWouldChangeAreRefused() {
        assertRefused(ColumnType.INT, 1L << 31, 2.5, Double.NaN, new BigDecimal("1e999999999"), "1", null);
        assertRefused(
                ColumnType.LONG,
                BigInteger.TWO.pow(63),
                0x1p63,
                new BigDecimal("1e-999999999"),
                Float.POSITIVE_INFINITY);
        assertRefused(ColumnType.FLOAT, 0.1, 16_777_217, Double.MAX_VALUE);
        assertRefused(
                ColumnType.DOUBLE,
                (1L << 53) + 1,
                Long.MAX_VALUE,
                new BigDecimal("1e400"),
                new BigDecimal("1e-999999999"));
        assertRefused(
                ColumnType.decimal(4, 2), 100, new BigDecimal("0.001"), new BigDecimal("1e999999999"), Double.NaN);
        assertRefused(ColumnType.DECIMAL, BigInteger.TEN.pow(38), new BigDecimal("1e-128"), Double.POSITIVE_INFINITY);
    }

    @Test
    void numbersOfOtherClassesKeepTheirValue() {
        assertEquals(7, stored(ColumnType.INT, new BigDecimal("7.00")));
        assertEquals(0.5f, stored(ColumnType.FLOAT, 0.5));
        assertEquals(0x1p53, stored(ColumnType.DOUBLE, 1L << 53));
        assertEquals(new BigDecimal("0.10"), stored(ColumnType.decimal(4, 2), 0.1));
    }

    @Test
    void aLargeWholeFloatKeepsTheDigitsThatItDoesNotPrint() {
        assertEquals(1 << 30, stored(ColumnType.INT, 0x1p30f));
        assertEquals(1L << 62, stored(ColumnType.LONG, 0x1p62));
        assertEquals(Long.MIN_VALUE, stored(ColumnType.LONG, -0x1p63));
    }

    @Test
    void timesAreNeverCutOrMovedBetweenKinds() {
        assertRefused(ColumnType.INSTANT, Instant.ofEpochSecond(0, 1), Instant.MAX, LocalDateTime.MIN, 5L);
        assertRefused(
                ColumnType.INSTANT_NANOS,
                Instant.parse("2263-01-01T00:00:00Z"),
                Instant.EPOCH.plusNanos(Long.MIN_VALUE).minusNanos(1));
        assertRefused(ColumnType.TIMESTAMP, Instant.EPOCH, LocalDateTime.MIN, LocalDate.EPOCH);
        assertEquals(Instant.EPOCH, stored(ColumnType.INSTANT, OffsetDateTime.parse("1970-01-01T02:00+02:00")));
    }

    @Test
    void textTakesEnumsAndIdsButNoHalfCharacters() {
        assertEquals("UP", stored(ColumnType.TEXT, RoundingMode.UP));
        assertEquals("00000000-0000-0001-0000-000000000002", stored(ColumnType.TEXT, new UUID(1, 2)));
        assertRefused(ColumnType.TEXT, "\uD83D", "a\uDE00b", 5, new byte[0]);
    }

    @Test
    void jsonMustBeExactlyOneValue() {
        assertRefused(
                ColumnType.JSON,
                "",
                " ",
                "1 2",
                "{}{}",
                "{}]",
                "[",
                "[1,]",
                "{\"a\"}",
                "{a:1}",
                "'a'",
                "\"open",
                "[\"\\x\"]",
                "[\"\\u12\"]",
                "\"\n\"",
                "01",
                "1.",
                "-",
                "+1",
                "NaN",
                "tru",
                "truefalse",
                "1,",
                "1\0",
                "// note\n1",
                "\uFEFF1");
        for (String json :
                List.of("1e999999", "9".repeat(5000), "{\"a\":1,\"a\":2}", "{\"" + "😀".repeat(60_000) + "\":0}")) {
            assertEquals(json, stored(ColumnType.JSON, json));
        }
    }

    @Test
    void jsonMayNestToTheLimitAndNoFurther() {
        String deepest = "[".repeat(Limits.JSON_DEPTH) + "]".repeat(Limits.JSON_DEPTH);
        assertEquals(deepest, stored(ColumnType.JSON, deepest));
        assertThrows(LimitException.class, () -> stored(ColumnType.JSON, "{\"a\":" + deepest + "}"));
    }

    @Test
    void decimalsOfAnyScaleSortByValue() {
        Random random = new Random(1);
        Supplier<BigDecimal> decimals = () -> new BigDecimal(
                new BigInteger(random.nextInt(random.nextBoolean() ? 9 : 126), random)
                        .multiply(BigInteger.valueOf(random.nextInt(-1, 2))),
                random.nextInt(-3, 6));
        for (int i = 0; i < 20_000; i++) {
            BigDecimal a = decimals.get();
            BigDecimal b = decimals.get();
            byte[] x = Decimals.encode(a);
            byte[] y = Decimals.encode(b);
            assertEquals(a, Decimals.decode(x, 0, x.length));
            assertEquals(
                    a.compareTo(b),
                    Integer.signum(Keys.compare(x, Decimals.valueLength(x.length), y, Decimals.valueLength(y.length))),
                    a + " and " + b);
        }
    }
}
