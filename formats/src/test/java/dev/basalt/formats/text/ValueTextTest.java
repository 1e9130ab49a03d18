package dev.basalt.formats.text;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.basalt.model.Column;
import dev.basalt.model.ColumnType;
import dev.basalt.model.SchemaException;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ValueTextTest {
    private static final long SEED = 20130101;

    private static Object parse(ColumnType type, String text) {
        return ValueText.parse(new Column(1, "c", type, true), text);
    }

    @Test
    void anyBytesReadBackFromTheirText() {
        Random random = new Random(SEED);
        byte[] awkward = {'\\', 'x', '4', 'f', '\n', 0, (byte) 0xC2, (byte) 0x9B, (byte) 0xA5, (byte) 0xF0, (byte) 0xFF
        };
        for (int round = 0; round < 20_000; round++) {
            byte[] bytes = new byte[random.nextInt(12)];
            for (int i = 0; i < bytes.length; i++) {
                bytes[i] = awkward[random.nextInt(awkward.length)];
            }
            String text = ValueText.format(bytes);
            assertEquals(text, Escapes.visible(text), "seed " + SEED);
            assertArrayEquals(bytes, (byte[]) parse(ColumnType.BYTES, text), "seed " + SEED);
        }
    }

    @Test
    void anyDoubleOrFloatReadsBackFromItsText() {
        Random random = new Random(SEED);
        for (int round = 0; round < 10_000; round++) {
            double wide = round < 2098 ? Math.scalb(1.0, round - 1074) : Double.longBitsToDouble(random.nextLong());
            float narrow = round < 277 ? Math.scalb(1f, round - 149) : Float.intBitsToFloat(random.nextInt());
            assertEquals(wide, parse(ColumnType.DOUBLE, ValueText.format(wide)), "seed " + SEED);
            assertEquals((double) narrow, parse(ColumnType.FLOAT, ValueText.format(narrow)), "seed " + SEED);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"9007199254740993", "1e999999999", "1e-999999999", "1d", "0x10", "1,5", ""})
    void textThatADoubleWouldChangeIsRefused(String text) {
        assertThrows(SchemaException.class, () -> parse(ColumnType.DOUBLE, text));
    }
}
