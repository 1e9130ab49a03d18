package dev.basalt.core.row;

import dev.basalt.core.io.ByteWriter;
import dev.basalt.model.Column;
import dev.basalt.model.ColumnType;

/**
 * Encodes a key's cells one after another, so that keys sort as their columns do and none is a prefix of another.
 *
 * <pre>
 * long         0x80 + n, then n big-endian bytes; below zero, 0x7F - n, where n bytes hold its complement
 * byte string  its bytes, with 0x00 as 0x00 0xFF, then 0x00 0x01
 * </pre>
 */
final class KeyCodec {
    static final int TERMINATOR_BYTES = 2;
    private static final int ZERO = 0x80;

    private KeyCodec() {}

    static void write(Column column, Cells cells, int cell, ByteWriter out) {
        ColumnType type = column.type();
        if (type.isStoredAsLong()) {
            long value = cells.number(cell);
            // Values that compare equal must be one key.
            writeLong(type.isFloating() && value == Values.sortable(-0.0) ? 0 : value, out);
        } else if (type.kind() == ColumnType.Kind.DECIMAL && type.precision() == 0) {
            byte[] bytes = Decimals.encode(
                    Decimals.canonical(Decimals.decode(cells.array(cell), cells.offset(cell), cells.length(cell))));
            writeBytes(bytes, 0, bytes.length, out);
        } else {
            writeBytes(cells.array(cell), cells.offset(cell), cells.length(cell), out);
        }
    }

    private static void writeLong(long value, ByteWriter out) {
        int count = (Long.SIZE + 7 - Long.numberOfLeadingZeros(value < 0 ? ~value : value)) / Byte.SIZE;
        int at = out.extend(count + 1);
        byte[] bytes = out.array();
        bytes[at] = (byte) (value < 0 ? ZERO - 1 - count : ZERO + count);
        for (int i = 0; i < count; i++) {
            bytes[at + count - i] = (byte) (value >> (Byte.SIZE * i));
        }
    }

    private static void writeBytes(byte[] bytes, int offset, int length, ByteWriter out) {
        int from = offset;
        for (int at = offset; at < offset + length; at++) {
            if (bytes[at] == 0) {
                out.raw(bytes, from, at + 1 - from).fixedByte(0xFF);
                from = at + 1;
            }
        }
        out.raw(bytes, from, offset + length - from).fixedByte(0).fixedByte(1);
    }

    /** Reads the long at {@code at} into a cell. Returns where it ends, or -1 if it is not as we would write it. */
    static int readLong(byte[] key, int at, int end, Cells cells, int cell) {
        if (at >= end) {
            return -1;
        }
        int tag = (key[at] & 0xFF) - ZERO;
        int count = tag < 0 ? ~tag : tag;
        long value = tag >> 31;
        if (count > Long.BYTES || count >= end - at || (count > 0 && key[at + 1] == (byte) value)) {
            return -1;
        }
        for (int i = 1; i <= count; i++) {
            value = (value << Byte.SIZE) | (key[at + i] & 0xFF);
        }
        cells.setNumber(cell, value);
        return (value < 0) == (tag < 0) ? at + 1 + count : -1;
    }

    /** Like {@link #readLong}. The cell borrows from the key unless a zero had to be unescaped. */
    static int readBytes(byte[] key, int start, int end, Cells cells, int cell) {
        ByteWriter unescaped = null;
        int from = start;
        for (int at = start; at < end - 1; at++) {
            if (key[at] != 0) {
                continue;
            }
            if (key[at + 1] == 1) {
                if (unescaped == null) {
                    cells.setBytes(cell, key, start, at - start);
                } else {
                    unescaped.raw(key, from, at - from);
                    cells.setBytes(cell, unescaped.array(), 0, unescaped.length());
                }
                return at + TERMINATOR_BYTES;
            }
            if (key[at + 1] != (byte) 0xFF) {
                return -1;
            }
            unescaped = (unescaped == null ? new ByteWriter() : unescaped).raw(key, from, at + 1 - from);
            from = at + 2;
        }
        return -1;
    }
}
