package dev.basalt.bench.suite;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** How keys look. Each stands for a 64-bit id, and keys sort as their ids do, unsigned. */
enum KeyShape {
    /** Sixteen bytes that look random. */
    RANDOM(16),
    /** Sixteen bytes that ascend with the index. */
    SEQUENTIAL(16),
    /** Such as {@code tenant/0042/user/000123}, in shuffled order. */
    PREFIXED(23);

    private static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
    private static final byte[] TEMPLATE = "tenant/0000/user/000000".getBytes(UTF_8);
    private static final int USERS_PER_TENANT = 10_000;
    private static final int TENANT_END = 11;
    private static final int DIGITS = 4;

    private final int bytes;

    KeyShape(int bytes) {
        this.bytes = bytes;
    }

    /** SplitMix64's finaliser: one to one, so distinct inputs never collide. */
    static long mix(long input) {
        long z = (input + 1) * 0x9E3779B97F4A7C15L;
        z = (z ^ (z >>> 30)) * 0xBF58476D1CE4E5B9L;
        z = (z ^ (z >>> 27)) * 0x94D049BB133111EBL;
        return z ^ (z >>> 31);
    }

    /** The {@code step}th of an endless series of uniform picks below {@code count}. */
    static int pick(long step, int count) {
        return (int) Math.unsignedMultiplyHigh(mix(step), count);
    }

    /** A permutation of the numbers below {@code count}, because the factor is a prime above any count. */
    static int shuffle(long index, int count) {
        return (int) (index * 2_654_435_761L % count);
    }

    byte[] newKey() {
        return this == PREFIXED ? TEMPLATE.clone() : new byte[bytes];
    }

    long id(long index, int count) {
        if (this == PREFIXED) {
            return shuffle(index, count);
        }
        return this == RANDOM ? mix(index) : index;
    }

    /** Fills in an array that came from {@link #newKey}. */
    void write(long id, byte[] key) {
        if (this == PREFIXED) {
            writeDigits((int) id / USERS_PER_TENANT, key, TENANT_END);
            writeDigits((int) id % USERS_PER_TENANT, key, bytes);
        } else {
            LONG.set(key, 0, id);
            LONG.set(key, Long.BYTES, mix(id));
        }
    }

    long idOf(byte[] key) {
        return this == PREFIXED
                ? readDigits(key, TENANT_END) * USERS_PER_TENANT + readDigits(key, bytes)
                : (long) LONG.get(key, 0);
    }

    private static void writeDigits(int number, byte[] key, int end) {
        for (int at = end - 1, rest = number; at >= end - DIGITS; at--, rest /= 10) {
            key[at] = (byte) ('0' + rest % 10);
        }
    }

    private static long readDigits(byte[] key, int end) {
        long number = 0;
        for (int at = end - DIGITS; at < end; at++) {
            number = number * 10 + key[at] - '0';
        }
        return number;
    }
}
