package dev.basalt.store;

import static java.util.Objects.requireNonNull;

import dev.basalt.core.io.ByteReader;
import dev.basalt.core.io.ByteWriter;
import dev.basalt.core.row.Cells;
import dev.basalt.core.row.RowCodec;
import dev.basalt.core.row.RowFormat;
import dev.basalt.model.Schema;
import dev.basalt.model.TableOptions;
import java.util.Arrays;
import java.util.List;

/** What a table is, apart from its contents. Its id is never given to another. */
public record TableDefinition(int id, String name, RowFormat format, TableOptions options) {
    public boolean isTyped() {
        return !format.current().isRaw();
    }

    public TableDefinition withSchema(Schema schema) {
        return new TableDefinition(id, name, format.evolve(schema), options);
    }

    public TableDefinition withOptions(TableOptions changed) {
        return new TableDefinition(id, name, format, changed);
    }

    TableDefinition withId(int changed) {
        return new TableDefinition(changed, name, format, options);
    }

    /** Whether it has had the very same schemas, so that every row means the same under both. */
    boolean hasFormat(RowFormat other) {
        ByteWriter own = new ByteWriter();
        ByteWriter others = new ByteWriter();
        format.describe(own);
        other.describe(others);
        return Arrays.equals(own.toArray(), others.toArray());
    }

    void describe(ByteWriter out) {
        out.unsigned(id).text(name);
        format.describe(out);
        out.text(options.layout().name()).flag(options.compressRows());
    }

    static TableDefinition parse(ByteReader in) {
        return new TableDefinition(
                in.unsignedInt(),
                in.text(),
                RowFormat.parse(in),
                new TableOptions(TableOptions.LayoutPolicy.valueOf(in.text()), in.flag()));
    }

    /** A key as its columns' values; as its one byte array if it is not a whole key of a typed table. */
    List<Object> keyValues(byte[] key) {
        RowCodec codec = format.current();
        Cells cells = codec.newCells();
        if (!codec.readKey(key, key.length, cells)) {
            return List.of(key);
        }
        return codec.schema().key().stream()
                .map(column -> requireNonNull(cells.get(codec.schema().indexOfId(column.id()), column.type())))
                .toList();
    }
}
