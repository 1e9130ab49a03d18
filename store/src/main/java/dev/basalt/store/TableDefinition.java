package dev.basalt.store;

import static java.util.Objects.requireNonNull;

import dev.basalt.core.row.Cells;
import dev.basalt.core.row.RowCodec;
import dev.basalt.core.row.RowFormat;
import dev.basalt.model.Schema;
import dev.basalt.model.TableOptions;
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
