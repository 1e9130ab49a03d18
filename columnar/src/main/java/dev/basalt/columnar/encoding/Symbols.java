package dev.basalt.columnar.encoding;

import dev.basalt.core.Keys;
import dev.basalt.core.io.ByteWriter;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The symbols of {@link FsstStrings}: up to 255 strings of one to eight bytes, shortest first. A code is a symbol's
 * place, or 255 before a byte that stands for itself.
 *
 * <pre>
 * for each length from 1 to 8 (count:1)  the symbols' bytes
 * </pre>
 */
final class Symbols {
    static final int ESCAPE = 255;
    static final int MAX_COUNT = ESCAPE;
    static final int MAX_LENGTH = Long.BYTES;
    static final int HEAP_BYTES = 256 * (Long.BYTES + 1);

    private static final VarHandle WORD = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    /** Its bytes start at the top of the word, as {@link Keys#head} gives them. */
    record Symbol(long word, int length) {
        /** This and then another, cut to the longest that a symbol can be. */
        Symbol then(Symbol next) {
            return new Symbol(word | (next.word >>> (length * Byte.SIZE)), Math.min(MAX_LENGTH, length + next.length));
        }
    }

    // Any byte indexes these, and a code that names no symbol gives nothing.
    private final long[] words = new long[256];
    private final byte[] lengths = new byte[256];
    private int count;

    Symbols(List<Symbol> symbols) {
        for (int length = 1; length <= MAX_LENGTH; length++) {
            for (Symbol symbol : symbols) {
                if (symbol.length == length) {
                    words[count] = symbol.word;
                    lengths[count++] = (byte) length;
                }
            }
        }
    }

    /** Steps over stored symbols, and returns their bytes. */
    static MemorySegment section(Sections in) {
        MemorySegment rest = in.rest();
        int bytes = 0;
        for (int length = 1, room = MAX_COUNT; length <= MAX_LENGTH; length++) {
            int count = in.small(room);
            room -= count;
            bytes += count * length;
        }
        return rest.asSlice(0, MAX_LENGTH + in.next(bytes).byteSize());
    }

    static Symbols read(MemorySegment section) {
        byte[] bytes = section.toArray(ValueLayout.JAVA_BYTE);
        List<Symbol> symbols = new ArrayList<>();
        for (int length = 1, at = MAX_LENGTH; length <= MAX_LENGTH; length++) {
            for (int i = 0; i < Byte.toUnsignedInt(bytes[length - 1]); i++, at += length) {
                symbols.add(new Symbol(Keys.head(bytes, at, at + length), length));
            }
        }
        return new Symbols(symbols);
    }

    ByteWriter write(ByteWriter out) {
        int[] counts = new int[MAX_LENGTH];
        IntStream.range(0, count).forEach(code -> counts[lengths[code] - 1]++);
        Arrays.stream(counts).forEach(out::fixedByte);
        for (int code = 0; code < count; code++) {
            for (int i = 1; i <= lengths[code]; i++) {
                out.fixedByte((int) (words[code] >>> (Long.SIZE - i * Byte.SIZE)));
            }
        }
        return out;
    }

    int count() {
        return count;
    }

    long word(int code) {
        return words[code];
    }

    int length(int code) {
        return lengths[code];
    }

    /** Writes the string that some codes stand for to {@code out}, which has eight bytes a code. Returns its length. */
    int expand(byte[] codes, int from, int to, byte[] out) {
        int length = 0;
        int at = from;
        while (at < to) {
            int code = codes[at++] & 0xFF;
            if (code == ESCAPE) {
                out[length++] = codes[at++];
            } else {
                // A whole word is written, and the next symbol overwrites what was too much.
                WORD.set(out, length, words[code]);
                length += lengths[code];
            }
        }
        Sections.require(at == to, "a byte after an escape");
        return length;
    }
}
