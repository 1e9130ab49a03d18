package dev.basalt.core.row;

import static java.util.Objects.requireNonNull;

import dev.basalt.model.Column;
import dev.basalt.model.ColumnType;
import dev.basalt.model.SchemaException;
import org.jspecify.annotations.Nullable;

/**
 * One row in stored form, with a cell for each column of a schema: null, a long, or a borrowed part of a byte array.
 * It is reused from row to row by one thread.
 */
public final class Cells {
    /** A row of no columns. */
    public static final Cells NONE = new Cells(0);

    private static final byte[] NUMBER = {};

    /** A long cell's value; for a byte string, its offset in the high half and its length in the low. */
    private final long[] words;
    /** Null for a null cell. */
    private final byte[] @Nullable [] arrays;

    public Cells(int count) {
        words = new long[count];
        arrays = new byte[count][];
    }

    public int count() {
        return words.length;
    }

    public boolean isNull(int cell) {
        return arrays[cell] == null;
    }

    public long number(int cell) {
        return words[cell];
    }

    public byte[] array(int cell) {
        return requireNonNull(arrays[cell]);
    }

    public int offset(int cell) {
        return (int) (words[cell] >>> 32);
    }

    public int length(int cell) {
        return (int) words[cell];
    }

    public void setNull(int cell) {
        arrays[cell] = null;
    }

    public void setNumber(int cell, long value) {
        words[cell] = value;
        if (arrays[cell] == null) {
            arrays[cell] = NUMBER;
        }
    }

    public void setBytes(int cell, byte[] array, int offset, int length) {
        words[cell] = ((long) offset << 32) | length;
        arrays[cell] = array;
    }

    /** Stores a Java value, or refuses one that the column cannot hold. */
    public void set(int cell, Column column, @Nullable Object value) {
        if (value == null) {
            if (!column.nullable()) {
                throw new SchemaException("column " + column.name() + " cannot be null");
            }
            setNull(cell);
        } else if (column.type().isStoredAsLong()) {
            setNumber(cell, Values.toLong(column, value));
        } else {
            byte[] bytes = Values.toBytes(column, value);
            setBytes(cell, bytes, 0, bytes.length);
        }
    }

    public @Nullable Object get(int cell, ColumnType type) {
        if (isNull(cell)) {
            return null;
        }
        return type.isStoredAsLong()
                ? Values.fromLong(type, number(cell))
                : Values.fromBytes(type, array(cell), offset(cell), length(cell));
    }
}
