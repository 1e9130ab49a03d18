package dev.basalt.core.row;

import dev.basalt.core.io.ByteReader;
import dev.basalt.core.io.ByteWriter;
import dev.basalt.model.Column;
import dev.basalt.model.ColumnType;
import dev.basalt.model.Schema;
import dev.basalt.model.SchemaException;
import java.util.ArrayList;
import java.util.List;

/**
 * Every schema that a table has had, so that a row written under any of them reads under the newest. Immutable.
 * Columns are matched by id: one that was added since reads null, and one that was widened is converted.
 */
public final class RowFormat {
    public static final RowFormat RAW = new RowFormat(List.of(RowCodec.RAW));

    private final List<RowCodec> versions;
    private final RowCodec current;

    private RowFormat(List<RowCodec> versions) {
        this.versions = versions;
        this.current = versions.getLast();
    }

    public static RowFormat of(Schema schema) {
        return new RowFormat(List.of(new RowCodec(schema, 1)));
    }

    /** A format that reads the rows of one version, when the versions before it are not known. */
    public static RowFormat reading(RowCodec codec) {
        RowFormat format = codec.isRaw() ? RAW : of(codec.schema());
        while (format.current.version() < codec.version()) {
            format = format.evolve(codec.schema());
        }
        return format;
    }

    public RowFormat evolve(Schema next) {
        List<RowCodec> all = new ArrayList<>(versions);
        all.add(new RowCodec(next, all.size() + 1));
        return new RowFormat(List.copyOf(all));
    }

    /** The newest version, under which rows are written. */
    public RowCodec current() {
        return current;
    }

    public Schema schema() {
        return current.schema();
    }

    /** An id that no column of this table has ever had. */
    public int nextColumnId() {
        return 1
                + versions.stream()
                        .flatMap(codec -> codec.schema().columns().stream())
                        .mapToInt(Column::id)
                        .max()
                        .orElseThrow();
    }

    /**
     * Reads an entry into cells of the newest schema. They borrow from both arrays.
     *
     * @throws SchemaException if the entry was not written under any version of this format
     */
    public void read(byte[] key, int keyLength, byte[] value, int valueLength, Cells cells) {
        try {
            decode(key, keyLength, value, valueLength, cells);
        } catch (IllegalArgumentException | IndexOutOfBoundsException | SchemaException e) {
            throw new SchemaException("a stored row does not fit its table's schema " + schema(), e);
        }
    }

    private void decode(byte[] key, int keyLength, byte[] value, int valueLength, Cells cells) {
        if (!current.readKey(key, keyLength, cells)) {
            throw new IllegalArgumentException("not a key of " + schema());
        }
        int version = current.isRaw() ? 0 : new ByteReader(value, 0, valueLength).unsignedInt();
        if (version == current.version()) {
            current.readValue(value, valueLength, cells);
        } else {
            upgrade(versions.get(version - 1), value, valueLength, cells);
        }
    }

    private void upgrade(RowCodec old, byte[] value, int valueLength, Cells cells) {
        Cells stored = old.newCells();
        old.readValue(value, valueLength, stored);
        for (int cell : current.valueCells()) {
            Column column = schema().columns().get(cell);
            int from = old.schema().indexOfId(column.id());
            if (from < 0 || stored.isNull(from)) {
                cells.setNull(cell);
                continue;
            }
            ColumnType was = old.schema().columns().get(from).type();
            if (!was.isStoredLike(column.type())) {
                cells.set(cell, column, stored.get(from, was));
            } else if (was.isStoredAsLong()) {
                cells.setNumber(cell, stored.number(from));
            } else {
                cells.setBytes(cell, stored.array(from), stored.offset(from), stored.length(from));
            }
        }
    }

    public void describe(ByteWriter out) {
        out.unsigned(versions.size());
        versions.forEach(codec -> codec.describe(out));
    }

    /** Reads what {@link #describe} wrote. */
    public static RowFormat parse(ByteReader in) {
        List<RowCodec> versions = in.list(RowCodec::parse);
        return versions.getLast().isRaw() ? RAW : new RowFormat(versions);
    }

    /** A stored value as the newest schema would write it, so that equal rows are equal bytes. */
    public byte[] upToDate(byte[] key, byte[] value) {
        Cells cells = current().newCells();
        read(key, key.length, value, value.length, cells);
        return current().value(cells);
    }
}
