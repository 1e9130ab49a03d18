package dev.basalt.core;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Key order and hashing. Keys compare as unsigned bytes. */
public final class Keys {
    private static final VarHandle BIG_LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    private Keys() {}

    public static int compare(byte[] a, byte[] b) {
        return compare(a, a.length, b, b.length);
    }

    public static int compare(byte[] a, int aLength, byte[] b, int bLength) {
        int shared = Math.min(aLength, bLength);
        int at = 0;
        // Most keys differ within a few words, sooner than the library's vectorised loop has started.
        for (; at <= shared - Long.BYTES; at += Long.BYTES) {
            long x = (long) BIG_LONG.get(a, at);
            long y = (long) BIG_LONG.get(b, at);
            if (x != y) {
                return Long.compareUnsigned(x, y);
            }
        }
        int order = Long.compareUnsigned(head(a, at, shared), head(b, at, shared));
        return order != 0 ? order : Integer.compare(aLength, bLength);
    }

    /**
     * The eight bytes from {@code from}, padded with zeros from {@code end}. Heads that differ compare, unsigned, as
     * their keys do.
     */
    public static long head(byte[] key, int from, int end) {
        int available = end - from;
        if (available >= Long.BYTES) {
            return (long) BIG_LONG.get(key, from);
        }
        if (available <= 0) {
            return 0;
        }
        if (end >= Long.BYTES) {
            return (long) BIG_LONG.get(key, end - Long.BYTES) << (Byte.SIZE * (Long.BYTES - available));
        }
        long head = 0;
        for (int i = 0; i < available; i++) {
            head |= (key[from + i] & 0xFFL) << (56 - Byte.SIZE * i);
        }
        return head;
    }

    /** The least key above {@code key}. */
    public static byte[] successor(byte[] key) {
        return Arrays.copyOf(key, key.length + 1);
    }

    /** Stored Bloom filters are built from this hash, so it is part of the file format. */
    public static long hash(byte[] key, int length) {
        long state = length;
        for (int at = 0; at < length; at += Long.BYTES) {
            state = fold(state + 0x9E3779B97F4A7C15L) ^ head(key, at, length);
        }
        return fold(fold(state) + 0x9E3779B97F4A7C15L);
    }

    private static long fold(long word) {
        return (word * 0xD6E8FEB86659FD93L) ^ Math.unsignedMultiplyHigh(word, 0xD6E8FEB86659FD93L);
    }
}
