package dev.basalt.store;

import com.google.common.base.Ascii;
import dev.basalt.core.Mutation;
import dev.basalt.core.io.ByteReader;
import dev.basalt.core.io.ByteWriter;
import dev.basalt.core.row.Cells;
import dev.basalt.core.row.RowCodec;
import dev.basalt.model.Column;
import dev.basalt.model.Limits;
import dev.basalt.model.Schema;
import dev.basalt.model.SchemaException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;

/**
 * Makes an index's entries from rows of one schema. Immutable.
 *
 * <pre>
 * key    for each column: 0x00 if it is null, or 0x01 and its form in a key;  then the row's key
 * value  varint: twice the length of what comes before the row's key, plus one if any column is null
 * </pre>
 */
public final class IndexCodec {
    private static final int NULL = 0;
    private static final int PRESENT = 1;

    private final String name;
    private final List<Column> columns;
    private final int[] cells;
    /** For each column, the table's schema with that column for its key, which so encodes it from a row's cells. */
    private final RowCodec[] keyedBy;

    IndexCodec(String name, Schema schema, List<Integer> columnIds) {
        this.name = name;
        this.cells = columnIds.stream().mapToInt(schema::indexOfId).toArray();
        this.columns = Arrays.stream(cells).mapToObj(schema.columns()::get).toList();
        this.keyedBy =
                Arrays.stream(cells).mapToObj(cell -> keyedBy(schema, cell)).toArray(RowCodec[]::new);
    }

    private static RowCodec keyedBy(Schema schema, int cell) {
        List<Column> all = new ArrayList<>(schema.columns());
        Column column = all.get(cell);
        all.set(cell, new Column(column.id(), column.name(), column.type(), false));
        return new RowCodec(new Schema(all, List.of(column.name())), 1);
    }

    List<Column> columns() {
        return columns;
    }

    /** Appends the part of a row's entry that its values make, and returns whether any of them is null. */
    boolean writeValues(Cells row, ByteWriter out) {
        boolean anyNull = false;
        for (int i = 0; i < cells.length; i++) {
            if (row.isNull(cells[i])) {
                out.fixedByte(NULL);
                anyNull = true;
            } else {
                keyedBy[i].writeKey(row, out.fixedByte(PRESENT));
            }
        }
        return anyNull;
    }

    /** A row's entry, for the hidden table with this id. {@code scratch} is overwritten. */
    Mutation.Put entry(int entriesTable, Cells row, byte[] rowKey, int rowKeyLength, ByteWriter scratch) {
        scratch.clear();
        boolean anyNull = writeValues(row, scratch);
        int valuesLength = scratch.length();
        if (valuesLength + (long) rowKeyLength > Limits.KEY_BYTES) {
            Limits.check(valuesLength + (long) rowKeyLength, Limits.KEY_BYTES, "bytes in an entry of index " + name);
        }
        byte[] key = Arrays.copyOf(scratch.array(), valuesLength + rowKeyLength);
        System.arraycopy(rowKey, 0, key, valuesLength, rowKeyLength);
        scratch.clear();
        scratch.unsigned(2L * valuesLength + (anyNull ? 1 : 0));
        byte[] value = Arrays.copyOf(scratch.array(), scratch.length());
        return new Mutation.Put(entriesTable, key, value, Mutation.NEVER);
    }

    /** Where the row's key begins in the entry that has this value. */
    static int valuesLength(byte[] entryValue) {
        return new ByteReader(entryValue).unsignedInt() >> 1;
    }

    static boolean hasNull(byte[] entryValue) {
        return (entryValue[0] & 1) != 0;
    }

    /** How the entries with these first values begin. With {@code open}, the last need only begin its column. */
    public byte[] key(List<?> values, boolean open) {
        if (values.size() > cells.length) {
            throw new SchemaException("index " + name + " has the columns "
                    + columns.stream().map(Column::name).toList() + ", but " + values.size() + " values were given");
        }
        ByteWriter out = new ByteWriter(32);
        for (int i = 0; i < values.size(); i++) {
            Object value = values.get(i);
            if (value == null) {
                out.fixedByte(NULL);
            } else {
                out.fixedByte(PRESENT)
                        .raw(open && i == values.size() - 1 ? keyedBy[i].openKey(value) : keyedBy[i].key(value));
            }
        }
        return out.toArray();
    }

    /** A row's values for a message, such as {@code city = 'Oslo', day = 3}. */
    String describe(Cells row) {
        StringJoiner text = new StringJoiner(", ");
        for (int i = 0; i < cells.length; i++) {
            Column column = columns.get(i);
            String value = switch (row.get(cells[i], column.type())) {
                case null -> "null";
                case String string -> "'" + Ascii.truncate(string, 200, "...") + "'";
                case byte[] bytes -> "0x" + Ascii.truncate(HexFormat.of().formatHex(bytes), 200, "...");
                case Object other -> other.toString();
            };
            text.add(column.name() + " = " + value);
        }
        return text.toString();
    }
}
