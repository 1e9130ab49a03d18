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
import org.jspecify.annotations.Nullable;

/**
 * What a table is, apart from its contents. Its id is never given to another.
 *
 * @param index set for the hidden table that holds an index's entries, which goes by the index's name
 */
public record TableDefinition(
        int id,
        String name,
        RowFormat format,
        TableOptions options,
        @Nullable IndexDefinition index) {
    TableDefinition(int id, String name, RowFormat format, TableOptions options) {
        this(id, name, format, options, null);
    }

    static TableDefinition ofIndex(int id, String name, IndexDefinition index) {
        return new TableDefinition(id, name, RowFormat.RAW, SecondaryIndex.ENTRY_OPTIONS, index);
    }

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
        out.text(options.layout().name()).flag(options.compressRows()).flag(index != null);
        if (index != null) {
            index.describe(out);
        }
    }

    static TableDefinition parse(ByteReader in) {
        return new TableDefinition(
                in.unsignedInt(),
                in.text(),
                RowFormat.parse(in),
                new TableOptions(TableOptions.LayoutPolicy.valueOf(in.text()), in.flag()),
                in.flag() ? IndexDefinition.parse(in) : null);
    }

    /** A key as its columns' values; as its one byte array if it is not a whole key of a typed table. */
    public List<Object> keyValues(byte[] key) {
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
