package dev.basalt.wal;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.zip.CRC32C;

/**
 * The start of a record, little-endian. One instance is reused for record after record.
 *
 * <pre>
 * 0       4        8                   12              16            20
 * | check | length | synced files back | synced offset | body CRC32C | body ...
 * </pre>
 *
 * The length includes the frame, so zeros are never a record. The check is the file's salt XOR the CRC32C of bytes 4 to
 * 20, the file's number (8 bytes) and the record's offset (4 bytes): a record is valid only where it was written. A
 * record with no body is the seal that ends a file.
 */
final class Frame {
    static final int BYTES = 20;
    static final int LENGTH_AT = 4;

    private static final int FILES_BACK_AT = 8;
    private static final int SYNCED_OFFSET_AT = 12;
    private static final int BODY_CHECKSUM_AT = 16;
    private static final int NUMBER_AT = BYTES;
    private static final int OFFSET_AT = NUMBER_AT + Long.BYTES;
    private static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    /** The frame, then the place that it is bound to. */
    private final byte[] bytes = new byte[OFFSET_AT + Integer.BYTES];

    private final CRC32C crc = new CRC32C();

    /** Builds the frame of a record at the start of {@code target}. */
    void write(byte[] target, LogFile file, int length, Position synced, int bodyChecksum) {
        INT.set(bytes, LENGTH_AT, length);
        INT.set(bytes, FILES_BACK_AT, (int) (file.number() - synced.number()));
        INT.set(bytes, SYNCED_OFFSET_AT, synced.offset());
        INT.set(bytes, BODY_CHECKSUM_AT, bodyChecksum);
        bind(file.number(), file.end());
        System.arraycopy(bytes, 0, target, 0, BYTES);
        INT.set(target, 0, checksum() ^ file.salt());
    }

    /** Takes on the bytes found at {@code offset} of log {@code number}, whatever they are. */
    void read(byte[] source, int from, long number, int offset) {
        System.arraycopy(source, from, bytes, 0, BYTES);
        bind(number, offset);
    }

    /** The one salt under which this frame is valid. */
    int impliedSalt() {
        return intAt(0) ^ checksum();
    }

    int length() {
        return intAt(LENGTH_AT);
    }

    boolean isSeal() {
        return length() == BYTES;
    }

    int bodyChecksum() {
        return intAt(BODY_CHECKSUM_AT);
    }

    /** Everything before this place was durable when the record was written. */
    Position synced() {
        long number = (long) LONG.get(bytes, NUMBER_AT);
        return new Position(number - Integer.toUnsignedLong(intAt(FILES_BACK_AT)), intAt(SYNCED_OFFSET_AT));
    }

    private void bind(long number, int offset) {
        LONG.set(bytes, NUMBER_AT, number);
        INT.set(bytes, OFFSET_AT, offset);
    }

    private int checksum() {
        crc.reset();
        crc.update(bytes, LENGTH_AT, bytes.length - LENGTH_AT);
        return (int) crc.getValue();
    }

    private int intAt(int index) {
        return (int) INT.get(bytes, index);
    }
}
