package dev.basalt.sql.statement;

import dev.basalt.Basalt;
import dev.basalt.sql.model.SqlState;
import dev.basalt.sql.parse.Syntax;
import dev.basalt.sql.parse.Token;
import dev.basalt.sql.table.StoredTable;
import java.util.List;
import java.util.Optional;

/** CREATE INDEX and DROP INDEX. */
final class Indexing {
    private Indexing() {}

    static void create(Names names, Syntax.CreateIndex create, Basalt store) {
        StoredTable table = names.table(create.table());
        List<String> columns = names.columns(table, create.columns()).stream()
                .map(place -> table.schema().columns().get(place).name())
                .toList();
        Token name = create.name() != null
                ? create.name()
                : create.table().naming(table.name() + "_" + String.join("_", columns) + "_idx");
        if (name.among(names.tables().indexNames()).isPresent()) {
            if (create.ifAbsent()) {
                return;
            }
            throw names.error(name, SqlState.DUPLICATE_TABLE, "there is already an index " + name.value());
        } else if (create.unique()) {
            store.createUniqueIndex(name.value(), table.name(), columns);
        } else {
            store.createIndex(name.value(), table.name(), columns);
        }
    }

    static void drop(Names names, Syntax.DropIndex drop, Basalt store) {
        Optional<String> name = drop.name().among(names.tables().indexNames());
        if (name.isEmpty() && !drop.ifPresent()) {
            throw names.error(
                    drop.name(),
                    SqlState.UNKNOWN_INDEX,
                    "there is no index " + drop.name().value());
        }
        name.ifPresent(store::dropIndex);
    }
}
