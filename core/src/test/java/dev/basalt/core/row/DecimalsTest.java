package dev.basalt.core.row;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.basalt.scan.ByteStrings;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class DecimalsTest {
    private static byte[] string(ByteStrings strings, int index) {
        return Arrays.copyOfRange(
                strings.array(), strings.offset(index), strings.offset(index) + strings.length(index));
    }

    private static long anyLong(Random random) {
        long value = random.nextLong() >> random.nextInt(Long.SIZE);
        long unit = Decimals.powerOfTen(random.nextInt(4) == 0 ? random.nextInt(19) : 0);
        return random.nextInt(100) == 0 ? Long.MIN_VALUE : value / unit * unit;
    }

    @Test
    void longsAreEncodedAndReadAsTheirDecimalsAre() {
        Random random = new Random(1);
        ByteStrings strings = new ByteStrings();
        for (int round = 0; round < 20_000; round++) {
            long unscaled = anyLong(random);
            BigDecimal value = BigDecimal.valueOf(unscaled, random.nextInt(-3, 30));
            byte[] bytes = string(strings, Decimals.encode(unscaled, value.scale(), strings));
            assertArrayEquals(Decimals.encode(value), bytes, value.toString());
            assertEquals(value, Decimals.decode(bytes, 0, bytes.length));
            assertEquals(
                    value.precision() > 18 ? Decimals.TOO_LONG : unscaled,
                    Decimals.unscaled(bytes, 0, bytes.length, value.scale()));
        }
    }

    @Test
    void theQuickQuotientIsTheGeneralOne() {
        Random random = new Random(2);
        ByteStrings strings = new ByteStrings();
        for (int round = 0; round < 20_000; round++) {
            long total = anyLong(random);
            long count = Math.max(1, anyLong(random));
            int scale = random.nextInt(19);
            byte[] bytes = string(strings, Decimals.divide(total, scale, count, strings));
            assertEquals(
                    Decimals.divide(BigDecimal.valueOf(total, scale), BigDecimal.valueOf(count)),
                    Decimals.decode(bytes, 0, bytes.length));
        }
    }

    @Test
    void quotientsHaveSixteenDigitsAndTheDividendsPlaces() {
        Map.of(
                        "2 3", "0.6666666666666667",
                        "-200 3", "-66.66666666666667",
                        "1 30000", "0.00003333333333333333",
                        "4.00 2", "2.00",
                        "100 0.5", "200",
                        "0.0 7", "0.0",
                        "-10000000000000001 2", "-5000000000000001")
                .forEach((operands, quotient) -> assertEquals(
                        new BigDecimal(quotient),
                        Decimals.divide(
                                new BigDecimal(operands.split(" ", -1)[0]),
                                new BigDecimal(operands.split(" ", -1)[1]))));
    }
}
