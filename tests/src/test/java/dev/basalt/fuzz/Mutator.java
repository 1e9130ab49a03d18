package dev.basalt.fuzz;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.code_intelligence.jazzer.api.FuzzedDataProvider;
import dev.basalt.core.io.ByteWriter;

/** Reads the fuzzer's input as edits to a valid file. They keep its length, and so most of its offsets. */
final class Mutator {
    private static final int MAX_EDITS = 12;
    private static final int MAX_RUN_BYTES = 16;
    private static final int TAIL_BYTES = 512;
    private static final int[] EDGES = {
        0, 1, -1, 1023, 1025, 0xFFFF, 1 << 16, 200 << 20, Integer.MAX_VALUE - 16, Integer.MAX_VALUE, Integer.MIN_VALUE
    };

    private Mutator() {}

    static byte[] mutate(byte[] valid, FuzzedDataProvider input) {
        assertEquals(0, new ByteWriter().raw(valid).checksum(), "checksums must be blinded");
        byte[] bytes = valid.clone();
        for (int edit = 0; edit < MAX_EDITS && input.remainingBytes() > 0; edit++) {
            // Footers are small, and say where everything else is.
            int from = input.consumeBoolean() ? Math.max(0, bytes.length - TAIL_BYTES) : 0;
            int at = input.consumeInt(from, bytes.length - 1);
            byte[] patch = switch (input.consumeInt(0, 4)) {
                case 0 -> new byte[] {input.consumeByte()};
                case 1 -> new byte[] {(byte) (bytes[at] + input.consumeInt(-4, 4))};
                case 2 -> new ByteWriter().fixedInt(input.pickValue(EDGES)).toArray();
                case 3 -> new ByteWriter().unsigned(input.pickValue(EDGES)).toArray();
                default -> input.consumeBytes(input.consumeInt(1, MAX_RUN_BYTES));
            };
            System.arraycopy(patch, 0, bytes, at, Math.min(patch.length, bytes.length - at));
        }
        return bytes;
    }
}
