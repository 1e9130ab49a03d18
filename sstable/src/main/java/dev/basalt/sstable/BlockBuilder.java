package dev.basalt.sstable;

import dev.basalt.core.Keys;
import dev.basalt.core.io.ByteWriter;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Objects;

/** Collects entries until their common prefix is known, and then lays them out as a {@link Block}. */
final class BlockBuilder {
    private static final VarHandle SHORT = MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

    /** Wastes at most a twentieth of a page. */
    private static final int MAX_PADDING_BYTES = 200;

    private final int headBytes;
    /** Each key, followed by its payload. */
    private final ByteWriter pending = new ByteWriter();

    private int[] starts = new int[8];
    private int[] keyLengths = new int[8];
    private byte[] flags = new byte[8];
    private int count;
    // The prefix that the keys shared when last measured, and the size of the first {@code measured} entries under it.
    private int measuredPrefix;
    private int measured;
    private int measuredBytes;

    BlockBuilder(int headBytes) {
        this.headBytes = headBytes;
    }

    /** Starts an entry, and returns where the caller writes its payload. */
    ByteWriter add(byte[] key, int keyLength, int tagFlags) {
        if (count == starts.length) {
            starts = Arrays.copyOf(starts, 2 * count);
            keyLengths = Arrays.copyOf(keyLengths, 2 * count);
            flags = Arrays.copyOf(flags, 2 * count);
        }
        starts[count] = pending.length();
        keyLengths[count] = keyLength;
        flags[count++] = (byte) tagFlags;
        return pending.raw(key, 0, keyLength);
    }

    int count() {
        return count;
    }

    /** The bytes of the whole keys and their payloads. */
    int pendingBytes() {
        return pending.length();
    }

    /** The size that the block, which has at least one entry, would have with one more. */
    int bytesWith(byte[] key, int keyLength, int payloadBytes) {
        int prefixLength = Arrays.mismatch(pending.array(), 0, keyLengths[0], key, 0, keyLength);
        return bytesUnder(prefixLength) + entryBytes(keyLength - prefixLength, payloadBytes);
    }

    private int bytesUnder(int prefixLength) {
        if (prefixLength != measuredPrefix) {
            measuredPrefix = prefixLength;
            measured = 0;
            measuredBytes = 0;
        }
        for (; measured < count; measured++) {
            int payloadAt = starts[measured] + keyLengths[measured];
            measuredBytes += entryBytes(keyLengths[measured] - prefixLength, end(measured) - payloadAt);
        }
        return Block.HEADER_BYTES + prefixLength + measuredBytes;
    }

    private int entryBytes(int suffixLength, int payloadBytes) {
        int tagBytes = suffixLength < Block.LONG_SUFFIX ? 1 : 1 + Integer.BYTES;
        return Block.slotBytes(headBytes) + tagBytes + Math.max(0, suffixLength - headBytes) + payloadBytes;
    }

    private int end(int entry) {
        return entry + 1 < count ? starts[entry + 1] : pending.length();
    }

    byte[] firstKey() {
        return Arrays.copyOf(pending.array(), keyLengths[0]);
    }

    /** Replaces what {@code out} holds with the block, which has at least one entry, and starts another. */
    void finishInto(ByteWriter out) {
        finishInto(out, 0);
    }

    /** Likewise, but pads a block that falls just short of {@code roomBytes}. */
    void finishInto(ByteWriter out, int roomBytes) {
        byte[] source = pending.array();
        int last = count - 1;
        int differsAt =
                Arrays.mismatch(source, 0, keyLengths[0], source, starts[last], starts[last] + keyLengths[last]);
        int prefixLength = differsAt < 0 ? keyLengths[0] : differsAt;
        int slotBytes = Block.slotBytes(headBytes);

        out.clear();
        int slot = out.fixedInt(count).fixedInt(prefixLength).extend(count * slotBytes);
        int entriesAt = out.raw(source, 0, prefixLength).length();
        int padding = roomBytes - bytesUnder(prefixLength);
        if (padding > 0 && padding <= MAX_PADDING_BYTES) {
            out.raw(new byte[padding]);
        }
        for (int i = 0; i <= last; i++, slot += slotBytes) {
            int suffixAt = starts[i] + prefixLength;
            int suffixLength = keyLengths[i] - prefixLength;
            setSlot(out.array(), slot, Keys.head(source, suffixAt, suffixAt + suffixLength), out.length() - entriesAt);
            out.fixedByte(flags[i] | Math.min(suffixLength, Block.LONG_SUFFIX));
            if (suffixLength >= Block.LONG_SUFFIX) {
                out.fixedInt(suffixLength);
            }
            int tailAt = suffixAt + Math.min(suffixLength, headBytes);
            out.raw(source, tailAt, end(i) - tailAt);
        }
        pending.clear();
        count = 0;
        measuredPrefix = -1;
    }

    private void setSlot(byte[] block, int slot, long head, int start) {
        if (headBytes == Block.DATA_HEAD_BYTES) {
            INT.set(block, slot, Integer.reverseBytes((int) (head >>> Integer.SIZE)));
            SHORT.set(block, slot + headBytes, (short) Objects.checkIndex(start, 1 << Short.SIZE));
        } else {
            Block.WORD_IN_ARRAY.set(block, slot, head);
            INT.set(block, slot + headBytes, start);
        }
    }
}
