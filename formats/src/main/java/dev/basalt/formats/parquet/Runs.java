package dev.basalt.formats.parquet;

import dev.basalt.formats.binary.BinaryInput;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Objects;

/** Reads Parquet's hybrid of runs and packed bits a part at a time. Hardwood's decoder cannot stop within a run. */
final class Runs {
    private static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private final byte[] bytes;
    private final int end;
    private final int width;
    private final long mask;
    /** Of the next run's header. */
    private long position;

    private long bit;
    private long left;
    /** -1 while values are packed. */
    private long repeated;

    /** The array goes on for a long's bytes past {@code end}. */
    Runs(byte[] bytes, int start, int end, int width) {
        this.bytes = bytes;
        this.position = start;
        this.end = end;
        this.width = Objects.checkIndex(width, Integer.SIZE + 1);
        mask = (1L << width) - 1;
    }

    /** Passes the next values if they are one run of {@code value}. */
    boolean skip(long value, int count) {
        if (left == 0) {
            startRun();
        }
        boolean isRun = repeated == value && left >= count;
        left -= isRun ? count : 0;
        return isRun;
    }

    /** Puts the table's entry for each of the next values in {@code out}. */
    void lookUp(long[] table, long[] out, int count) {
        for (int from = 0; from < count; ) {
            if (left == 0) {
                startRun();
            }
            int to = from + (int) Math.min(left, count - from);
            if (repeated >= 0) {
                Arrays.fill(out, from, to, table[(int) repeated]);
            } else {
                unpack(table, out, from, to);
            }
            left -= to - from;
            from = to;
        }
    }

    private void unpack(long[] table, long[] out, int from, int to) {
        long at = bit;
        bit += (long) (to - from) * width;
        BinaryInput.check(bit <= (long) end * Byte.SIZE, "a page ends too soon");
        for (int i = from; i < to; i++, at += width) {
            out[i] = table[(int) ((long) LONG.get(bytes, (int) (at >>> 3)) >>> (at & 7) & mask)];
        }
    }

    private void startRun() {
        long header = 0;
        for (int shift = 0, next = -1; next < 0; shift += 7) {
            BinaryInput.check(position < end && shift < Integer.SIZE, "a page ends too soon");
            next = bytes[(int) position++];
            header |= (next & 0x7FL) << shift;
        }
        if ((header & 1) == 0) {
            left = header >>> 1;
            repeated = (long) LONG.get(bytes, (int) position) & mask;
            position += Math.ceilDiv(width, Byte.SIZE);
            BinaryInput.check(position <= end, "a page ends too soon");
        } else {
            left = (header >>> 1) * Byte.SIZE;
            repeated = -1;
            bit = position * Byte.SIZE;
            position += (header >>> 1) * width;
        }
    }
}
