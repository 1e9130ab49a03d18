package dev.basalt.query.expr;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Stepping through text in its stored form. */
final class Utf8 {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long LOW_BITS = 0x0101_0101_0101_0101L;
    private static final long HIGH_BITS = 0x8080_8080_8080_8080L;

    private Utf8() {}

    private static boolean continues(byte value) {
        return (value & 0xC0) == 0x80;
    }

    static int characters(byte[] bytes, int from, int to) {
        int count = to - from;
        int at = from;
        for (; at + Long.BYTES <= to; at += Long.BYTES) {
            long word = (long) WORDS.get(bytes, at);
            count -= Long.bitCount(word & ~(word << 1) & HIGH_BITS);
        }
        for (; at < to; at++) {
            count -= continues(bytes[at]) ? 1 : 0;
        }
        return count;
    }

    /** The place so many characters on, or {@code to} if there are fewer. */
    static int skip(byte[] bytes, int from, int to, long characters) {
        int at = from;
        for (long left = characters; left > 0 && at < to; left--) {
            do {
                at++;
            } while (at < to && continues(bytes[at]));
        }
        return at;
    }

    /** The place so many characters before {@code to}, or {@code from} if there are fewer. */
    static int skipBack(byte[] bytes, int from, int to, long characters) {
        int at = to;
        for (long left = characters; left > 0 && at > from; left--) {
            do {
                at--;
            } while (at > from && continues(bytes[at]));
        }
        return at;
    }

    /** Where a string first occurs, or -1. It tests eight places at a time for the string's first and last byte. */
    static int find(byte[] bytes, int from, int to, byte[] sought, int start, int end) {
        int length = end - start;
        if (length == 0) {
            return from;
        }
        long firsts = (sought[start] & 0xFF) * LOW_BITS;
        long lasts = (sought[end - 1] & 0xFF) * LOW_BITS;
        int last = to - length;
        int at = from;
        for (; at <= last && at + length + Long.BYTES <= bytes.length; at += Long.BYTES) {
            long misses = ((long) WORDS.get(bytes, at) ^ firsts) | ((long) WORDS.get(bytes, at + length - 1) ^ lasts);
            for (long hits = (misses - LOW_BITS) & ~misses & HIGH_BITS; hits != 0; hits &= hits - 1) {
                int hit = at + Long.numberOfTrailingZeros(hits) / Byte.SIZE;
                if (hit <= last && Arrays.equals(bytes, hit, hit + length, sought, start, end)) {
                    return hit;
                }
            }
        }
        for (; at <= last; at++) {
            if (Arrays.equals(bytes, at, at + length, sought, start, end)) {
                return at;
            }
        }
        return -1;
    }

    /** Copies ASCII text, and changes the case of the 26 letters from {@code first}. */
    static void flipCase(byte[] in, int from, int length, char first, byte[] out, int at) {
        int done = 0;
        for (; done + Long.BYTES <= length; done += Long.BYTES) {
            WORDS.set(out, at + done, flipCase((long) WORDS.get(in, from + done), first));
        }
        for (; done < length; done++) {
            out[at + done] = (byte) flipCase(in[from + done], first);
        }
    }

    private static long flipCase(long word, char first) {
        long letters = (word + (0x80 - first) * LOW_BITS) & ~(word + (0x80 - first - 26) * LOW_BITS) & HIGH_BITS;
        return word ^ (letters >>> 2);
    }
}
