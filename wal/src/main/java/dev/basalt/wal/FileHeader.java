package dev.basalt.wal;

import dev.basalt.core.io.FileKind;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.zip.CRC32C;

/**
 * The start of a log file, little-endian.
 *
 * <pre>
 * 0       4         8        16     20        24            28           32
 * | magic | version | number | salt | CRC32C  | mark offset | mark check |
 * </pre>
 *
 * The first 24 bytes are durable before the file takes a record, and never change. The mark says how far the file has
 * been synced, for the times when no later record does.
 */
final class FileHeader {
    static final int MARK_AT = 24;
    static final int BYTES = 32;

    private static final int NUMBER_AT = FileKind.HEADER_BYTES;
    private static final int SALT_AT = 16;
    private static final int CHECKSUM_AT = 20;

    private final ByteBuffer bytes;

    FileHeader(byte[] bytes) {
        this.bytes = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    static FileHeader of(long number, int salt) {
        FileHeader header = new FileHeader(Arrays.copyOf(FileKind.LOG.header(), BYTES));
        header.bytes.putLong(NUMBER_AT, number).putInt(SALT_AT, salt);
        header.bytes.putInt(CHECKSUM_AT, header.checksum(CHECKSUM_AT));
        return header;
    }

    byte[] array() {
        return bytes.array();
    }

    long number() {
        return bytes.getLong(NUMBER_AT);
    }

    int salt() {
        return bytes.getInt(SALT_AT);
    }

    boolean isIntact() {
        return bytes.getInt(CHECKSUM_AT) == checksum(CHECKSUM_AT);
    }

    /** Whether these bytes could be left by a crash before the header was whole. */
    boolean couldBeUnfinished() {
        byte[] expected = FileKind.LOG.header();
        for (int i = 0; i < expected.length; i++) {
            if (bytes.get(i) != 0 && bytes.get(i) != expected[i]) {
                return false;
            }
        }
        return bytes.getLong(MARK_AT) == 0;
    }

    void setMark(int syncedOffset) {
        bytes.putInt(MARK_AT, syncedOffset);
        bytes.putInt(MARK_AT + Integer.BYTES, markCheck());
    }

    /** The offset that the mark proves synced, or 0 when there is no intact mark. */
    int mark() {
        return bytes.getInt(MARK_AT + Integer.BYTES) == markCheck() ? bytes.getInt(MARK_AT) : 0;
    }

    private int markCheck() {
        // A CRC over bytes that end in their own CRC is a constant, so the header's checksum is left out.
        CRC32C crc = new CRC32C();
        crc.update(array(), 0, CHECKSUM_AT);
        crc.update(array(), MARK_AT, Integer.BYTES);
        return (int) crc.getValue();
    }

    private int checksum(int length) {
        CRC32C crc = new CRC32C();
        crc.update(array(), 0, length);
        return (int) crc.getValue();
    }
}
