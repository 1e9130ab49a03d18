package dev.basalt.bench.suite;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.SplittableRandom;
import java.util.stream.LongStream;

/**
 * Makes and checks the entries of a table, in buffers that it reuses, for one thread.
 *
 * <p>As in db_bench, values are slices of a pool of 100-byte pieces whose second half repeats the first. A stamp that
 * depends on the key and on the version opens each value, so no two are equal and a stale one is caught.
 */
final class Entries {
    static final int VALUE_BYTES = 100;

    private static final VarHandle STAMP = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final int PIECE_BYTES = 100;
    private static final int HALF = PIECE_BYTES / 2;
    private static final int PIECES = 10_000;
    /** Every read checks the length and the stamp. One in this many compares each byte. */
    private static final int FULL_CHECK_PERIOD = 64;

    private static final byte[] POOL = pool();

    final int count;
    /** Where reads put what they find. */
    final byte[] foundKey;

    final byte[] foundValue;

    private final KeyShape shape;
    private final byte[] key;
    private final byte[] value;
    private int version;
    private int checks;

    Entries(KeyShape shape, int count, int valueBytes) {
        this.shape = shape;
        this.count = count;
        key = shape.newKey();
        foundKey = shape.newKey();
        value = new byte[valueBytes];
        foundValue = new byte[valueBytes];
    }

    private static byte[] pool() {
        // Long enough for a value of a mebibyte to start at any piece.
        byte[] pool = new byte[3 * PIECES * PIECE_BYTES];
        SplittableRandom random = new SplittableRandom(1);
        for (int at = 0; at < pool.length; at++) {
            pool[at] = at % PIECE_BYTES < HALF ? (byte) random.nextInt(' ', '~' + 1) : pool[at - HALF];
        }
        return pool;
    }

    long id(long index) {
        return shape.id(index, count);
    }

    long foundId() {
        return shape.idOf(foundKey);
    }

    /** Every id, in key order. */
    long[] sortedIds() {
        long[] ids = new long[count];
        // Flipping the sign bit makes the signed sort an unsigned one.
        Arrays.setAll(ids, index -> id(index) ^ Long.MIN_VALUE);
        Arrays.sort(ids);
        Arrays.setAll(ids, index -> ids[index] ^ Long.MIN_VALUE);
        return ids;
    }

    long lastId() {
        return LongStream.range(0, count)
                        .map(index -> id(index) ^ Long.MIN_VALUE)
                        .max()
                        .orElseThrow()
                ^ Long.MIN_VALUE;
    }

    byte[] key(long id) {
        shape.write(id, key);
        return key;
    }

    byte[] value(long id) {
        long stamp = stamp(id);
        System.arraycopy(POOL, (int) Math.unsignedMultiplyHigh(stamp, PIECES) * PIECE_BYTES, value, 0, value.length);
        STAMP.set(value, 0, stamp);
        if (value.length >= PIECE_BYTES) {
            STAMP.set(value, HALF, stamp);
        }
        return value;
    }

    /** Changes every value that is made or expected from now on. */
    void nextVersion() {
        version++;
    }

    /** Throws unless {@link #foundValue} holds the value of this id. */
    void check(long id, int length) {
        if (length != value.length
                || (long) STAMP.get(foundValue, 0) != stamp(id)
                || (checks++ % FULL_CHECK_PERIOD == 0 && !Arrays.equals(foundValue, value(id)))) {
            throw new WrongAnswer(
                    "key " + HexFormat.of().formatHex(key(id)) + " gave a wrong value, of length " + length);
        }
    }

    private long stamp(long id) {
        return KeyShape.mix(~id + version);
    }
}
