package dev.basalt.store;

import dev.basalt.core.io.ByteReader;
import dev.basalt.core.io.ByteWriter;
import dev.basalt.model.Column;
import dev.basalt.model.ColumnType;
import dev.basalt.model.Schema;
import dev.basalt.model.SchemaException;
import java.util.List;
import java.util.Set;

/** What makes a hidden table an index: the table that it serves, and the ids of the columns that it sorts by. */
record IndexDefinition(int table, List<Integer> columns, boolean unique, Stage stage) {
    /** Only a ready index is in the manifest, so a crash leaves no half of one. */
    enum Stage {
        /** Writers add entries, while those of the older rows are being sorted. */
        FILLING,
        /** It has every entry, and writers keep it unique, while the older rows are being checked. */
        CHECKING,
        READY
    }

    boolean isEnforced() {
        return unique && stage != Stage.FILLING;
    }

    IndexDefinition at(Stage next) {
        return new IndexDefinition(table, columns, unique, next);
    }

    static IndexDefinition of(TableDefinition table, List<String> names, boolean unique, Stage stage) {
        if (!table.isTyped()) {
            throw new SchemaException("table " + table.name() + " holds bytes, and has no columns to index");
        }
        if (names.isEmpty() || Set.copyOf(names).size() < names.size()) {
            throw new SchemaException("an index needs at least one column, and each only once: " + names);
        }
        Schema schema = table.format().schema();
        for (String name : names) {
            if (!canIndex(schema.column(name))) {
                throw new SchemaException("column " + name + " is JSON, which has no order to index by");
            }
        }
        return new IndexDefinition(
                table.id(), names.stream().map(name -> schema.column(name).id()).toList(), unique, stage);
    }

    static boolean canIndex(Column column) {
        return column.type().kind() != ColumnType.Kind.JSON;
    }

    void describe(ByteWriter out) {
        out.unsigned(table).flag(unique).unsigned(columns.size());
        columns.forEach(out::unsigned);
    }

    static IndexDefinition parse(ByteReader in) {
        int table = in.unsignedInt();
        boolean unique = in.flag();
        return new IndexDefinition(table, in.list(ByteReader::unsignedInt), unique, Stage.READY);
    }
}
