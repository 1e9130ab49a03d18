package dev.basalt.columnar.encoding;

import dev.basalt.core.Keys;
import dev.basalt.scan.ByteStrings;
import java.util.Arrays;

/** Finds the longest of some {@link Symbols} at each place in a string. */
final class SymbolMatcher {
    private static final int BUCKET_BITS = 12;

    private final Symbols symbols;
    private final int[] byOnlyByte = new int[256];

    /** The longer symbols, chained longest first by a hash of their first two bytes. */
    private final byte[] buckets = new byte[1 << BUCKET_BITS];

    private final int[] next = new int[256];

    SymbolMatcher(Symbols symbols) {
        this.symbols = symbols;
        Arrays.fill(byOnlyByte, Symbols.ESCAPE);
        Arrays.fill(buckets, (byte) Symbols.ESCAPE);
        for (int code = 0; code < symbols.count(); code++) {
            long word = symbols.word(code);
            if (symbols.length(code) == 1) {
                byOnlyByte[firstByte(word)] = code;
            } else {
                next[code] = buckets[bucket(word)] & 0xFF;
                buckets[bucket(word)] = (byte) code;
            }
        }
    }

    static int firstByte(long word) {
        return (int) (word >>> (Long.SIZE - Byte.SIZE));
    }

    private static int bucket(long word) {
        return ((int) (word >>> (Long.SIZE - Short.SIZE)) * 0x9E3779B1) >>> (Integer.SIZE - BUCKET_BITS);
    }

    /** The code of the longest symbol with which a word begins, among its first {@code available} bytes; or the escape. */
    int match(long word, int available) {
        for (int code = buckets[bucket(word)] & 0xFF; code != Symbols.ESCAPE; code = next[code]) {
            int length = symbols.length(code);
            if ((word ^ symbols.word(code)) >>> (Long.SIZE - length * Byte.SIZE) == 0 && length <= available) {
                return code;
            }
        }
        return byOnlyByte[firstByte(word)];
    }

    ByteStrings code(ByteStrings values) {
        ByteStrings coded = new ByteStrings();
        byte[] array = values.array();
        byte[] codes = {};
        for (int row = 0; row < values.count(); row++) {
            codes = codes.length < 2 * values.length(row) ? new byte[2 * values.length(row)] : codes;
            int count = 0;
            for (int at = values.offset(row), end = values.offset(row + 1); at < end; ) {
                int code = match(Keys.head(array, at, array.length), end - at);
                codes[count++] = (byte) code;
                if (code == Symbols.ESCAPE) {
                    codes[count++] = array[at++];
                } else {
                    at += symbols.length(code);
                }
            }
            coded.add(codes, 0, count);
        }
        return coded;
    }
}
