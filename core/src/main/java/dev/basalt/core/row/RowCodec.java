package dev.basalt.core.row;

import dev.basalt.core.io.ByteReader;
import dev.basalt.core.io.ByteWriter;
import dev.basalt.model.Column;
import dev.basalt.model.ColumnType;
import dev.basalt.model.Limits;
import dev.basalt.model.Schema;
import dev.basalt.model.SchemaException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Turns the cells of one version of a schema into an entry's key and value, and back. Immutable.
 *
 * <p>Key columns go in the key, as {@link KeyCodec} says. The value holds the others:
 *
 * <pre>
 * version:varint  one null bit a column  then, for each cell that is not null:
 *     a zigzag varint | 8 bytes for a float or double | length:varint and the bytes
 * </pre>
 *
 * A byte table is the special case {@link #RAW}: two columns, which are the key and the value as they stand.
 */
public final class RowCodec {
    public static final RowCodec RAW = new RowCodec(
            Schema.builder()
                    .column("key", ColumnType.BYTES)
                    .required("value", ColumnType.BYTES)
                    .key("key")
                    .build(),
            0);

    private static final byte VARINT = 0;
    private static final byte FIXED = 1;
    private static final byte SIZED = 2;

    private final Schema schema;
    private final int version;
    private final int[] keyCells;
    private final int[] valueCells;
    /** How each cell is written. */
    private final byte[] forms;

    /** Versions of a typed table count from 1. */
    public RowCodec(Schema schema, int version) {
        this.schema = schema;
        this.version = version;
        List<Column> columns = schema.columns();
        Set<Integer> inKey = new HashSet<>();
        keyCells = new int[schema.key().size()];
        for (int i = 0; i < keyCells.length; i++) {
            keyCells[i] = schema.indexOfId(schema.key().get(i).id());
            inKey.add(keyCells[i]);
        }
        valueCells = new int[columns.size() - keyCells.length];
        forms = new byte[columns.size()];
        for (int cell = 0, next = 0; cell < forms.length; cell++) {
            ColumnType type = columns.get(cell).type();
            forms[cell] = !type.isStoredAsLong() ? SIZED : type.isFloating() ? FIXED : VARINT;
            if (!inKey.contains(cell)) {
                valueCells[next++] = cell;
            }
        }
    }

    public Schema schema() {
        return schema;
    }

    public int version() {
        return version;
    }

    public boolean isRaw() {
        return version == 0;
    }

    public Cells newCells() {
        return new Cells(forms.length);
    }

    /** Appends the key. Only the key's cells are read. */
    public void writeKey(Cells cells, ByteWriter out) {
        if (isRaw()) {
            out.raw(cells.array(0), cells.offset(0), cells.length(0));
            return;
        }
        for (int i = 0; i < keyCells.length; i++) {
            KeyCodec.write(schema.key().get(i), cells, keyCells[i], out);
        }
    }

    /** The key that these values make; with fewer values than key columns, the prefix of every key that begins so. */
    public byte[] key(Object... parts) {
        if (parts.length > keyCells.length) {
            throw wrongKey(parts.length);
        }
        ByteWriter out = new ByteWriter(32);
        Cells cell = new Cells(1);
        for (int i = 0; i < parts.length; i++) {
            Column column = schema.key().get(i);
            cell.set(0, column, parts[i]);
            if (isRaw()) {
                writeKey(cell, out);
            } else {
                KeyCodec.write(column, cell, 0, out);
            }
        }
        return out.toArray();
    }

    /** Like {@link #key}, but needs a value for every key column. */
    public byte[] wholeKey(Object... parts) {
        if (parts.length != keyCells.length) {
            throw wrongKey(parts.length);
        }
        return key(parts);
    }

    /** Like {@link #key}, but a last value that is text or bytes need only begin its column. */
    public byte[] openKey(Object... parts) {
        byte[] key = key(parts);
        ColumnType last = parts.length == 0
                ? ColumnType.LONG
                : schema.key().get(parts.length - 1).type();
        return !isRaw() && (last.equals(ColumnType.TEXT) || last.equals(ColumnType.BYTES))
                ? Arrays.copyOf(key, key.length - KeyCodec.TERMINATOR_BYTES)
                : key;
    }

    private SchemaException wrongKey(int given) {
        return new SchemaException(
                "the key is " + schema.key().stream().map(Column::name).toList() + ", but " + given
                        + (given == 1 ? " value was" : " values were") + " given");
    }

    /**
     * Fills the key's cells, which may borrow from {@code key}. Returns false if the bytes are not one whole key, as a
     * range's bound need not be. Whole keys sort as their cells do, column by column.
     */
    public boolean readKey(byte[] key, int length, Cells cells) {
        if (isRaw()) {
            cells.setBytes(0, key, 0, length);
            return true;
        }
        int at = 0;
        for (int i = 0; i < keyCells.length && at >= 0; i++) {
            int cell = keyCells[i];
            at = forms[cell] == SIZED
                    ? KeyCodec.readBytes(key, at, length, cells, cell)
                    : KeyCodec.readLong(key, at, length, cells, cell);
        }
        return at == length;
    }

    /** Appends the value. Only the cells outside the key are read. */
    public void writeValue(Cells cells, ByteWriter out) {
        if (isRaw()) {
            out.raw(cells.array(1), cells.offset(1), cells.length(1));
            return;
        }
        int nulls = out.unsigned(version).extend(nullBytes());
        Arrays.fill(out.array(), nulls, out.length(), (byte) 0);
        for (int i = 0; i < valueCells.length; i++) {
            int cell = valueCells[i];
            if (cells.isNull(cell)) {
                out.array()[nulls + (i >> 3)] |= (byte) (1 << (i & 7));
            } else if (forms[cell] == VARINT) {
                out.signed(cells.number(cell));
            } else if (forms[cell] == FIXED) {
                out.fixedLong(cells.number(cell));
            } else {
                out.unsigned(cells.length(cell)).raw(cells.array(cell), cells.offset(cell), cells.length(cell));
            }
        }
    }

    /** The value in an array of its own. One that is past the limit is refused before it is built. */
    public byte[] value(Cells cells) {
        long stringBytes = 0;
        for (int cell : valueCells) {
            stringBytes += forms[cell] == SIZED && !cells.isNull(cell) ? cells.length(cell) : 0;
        }
        Limits.check(stringBytes, Limits.VALUE_BYTES, "bytes in a row");
        ByteWriter out = new ByteWriter((int) stringBytes + 11 * valueCells.length + 16);
        writeValue(cells, out);
        return out.toArray();
    }

    /** Fills the cells outside the key from a value of this version. They borrow from {@code value}. */
    void readValue(byte[] value, int length, Cells cells) {
        if (isRaw()) {
            cells.setBytes(1, value, 0, length);
            return;
        }
        ByteReader in = new ByteReader(value, 0, length);
        in.unsigned();
        int nulls = in.skip(nullBytes());
        for (int i = 0; i < valueCells.length; i++) {
            int cell = valueCells[i];
            if ((value[nulls + (i >> 3)] & (1 << (i & 7))) != 0) {
                cells.setNull(cell);
            } else if (forms[cell] == VARINT) {
                cells.setNumber(cell, in.signed());
            } else if (forms[cell] == FIXED) {
                cells.setNumber(cell, in.fixedLong());
            } else {
                int count = in.count();
                cells.setBytes(cell, value, in.skip(count), count);
            }
        }
    }

    int[] valueCells() {
        return valueCells;
    }

    private int nullBytes() {
        return (valueCells.length + 7) / 8;
    }

    /** Writes the version and the schema, for a manifest or a stripe file's footer. */
    public void describe(ByteWriter out) {
        out.unsigned(version);
        if (isRaw()) {
            return;
        }
        out.unsigned(forms.length);
        for (Column column : schema.columns()) {
            ColumnType type = column.type();
            out.unsigned(column.id()).text(column.name()).text(type.kind().name());
            out.unsigned(type.precision()).unsigned(type.scale()).flag(column.nullable());
        }
        out.unsigned(keyCells.length);
        Arrays.stream(keyCells).forEach(out::unsigned);
    }

    /** Reads what {@link #describe} wrote. */
    public static RowCodec parse(ByteReader in) {
        int version = in.unsignedInt();
        if (version == 0) {
            return RAW;
        }
        List<Column> columns = in.list(c -> new Column(
                c.unsignedInt(),
                c.text(),
                new ColumnType(ColumnType.Kind.valueOf(c.text()), c.unsignedInt(), c.unsignedInt()),
                c.flag()));
        return new RowCodec(
                new Schema(columns, in.list(k -> columns.get(k.unsignedInt()).name())), version);
    }
}
