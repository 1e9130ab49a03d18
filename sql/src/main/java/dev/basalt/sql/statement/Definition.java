package dev.basalt.sql.statement;

import dev.basalt.Basalt;
import dev.basalt.Snapshot;
import dev.basalt.bulk.load.RowNumbers;
import dev.basalt.model.Column;
import dev.basalt.sql.model.SqlState;
import dev.basalt.sql.parse.Parser;
import dev.basalt.sql.parse.Syntax;
import dev.basalt.sql.parse.Token;
import dev.basalt.sql.rows.Workspace;
import dev.basalt.sql.table.StoredTable;
import dev.basalt.sql.table.Tables;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** CREATE, ALTER or DROP. Its names are looked up as it runs. */
public record Definition(Parser.Parsed parsed, Syntax.Definition syntax) implements Command {
    /** Runs outside any transaction, and gives the rows that it wrote. The caller lets one run at a time. */
    public long apply(Basalt store, Workspace workspace, List<? extends @Nullable Object> parameters) {
        try (Snapshot snapshot = store.snapshot()) {
            Names names = new Names(parsed, Tables.of(snapshot));
            switch (syntax) {
                case Syntax.CreateTable create -> {
                    return new Creation(names, create).apply(store, workspace, parameters);
                }
                case Syntax.AlterTable alter -> alter(names, alter, store);
                case Syntax.DropTable drop -> {
                    if (!drop.ifPresent()
                            || drop.table().among(snapshot.tables()).isPresent()) {
                        store.dropTable(names.table(drop.table()).name());
                    }
                }
                case Syntax.CreateIndex create -> Indexing.create(names, create, store);
                case Syntax.DropIndex drop -> Indexing.drop(names, drop, store);
            }
            return 0;
        }
    }

    private static void alter(Names names, Syntax.AlterTable alter, Basalt store) {
        StoredTable table = names.table(alter.table());
        boolean present = Names.findColumn(table.schema(), alter.column()).isPresent();
        if (alter.change() == Syntax.AlterTable.Change.ADD) {
            if (!present || !alter.lenient()) {
                store.addColumn(
                        table.name(),
                        unused(names, table, alter.column()),
                        Creation.type(names, alter.column(), alter.type()));
            }
            return;
        } else if (!present && alter.lenient()) {
            return;
        }
        Column column = table.schema().columns().get(names.column(table, alter.column()));
        List<Column> visible = RowNumbers.visible(table.schema());
        Token name = alter.newName();
        if (name != null) {
            boolean sameName = name.value().equalsIgnoreCase(column.name());
            store.renameColumn(table.name(), column.name(), sameName ? name.value() : unused(names, table, name));
        } else if (alter.change() == Syntax.AlterTable.Change.WIDEN) {
            store.widenColumn(table.name(), column.name(), Creation.type(names, alter.column(), alter.type()));
        } else if (visible.equals(List.of(column))) {
            throw names.error(alter.column(), SqlState.INVALID, "a table's only column cannot be dropped");
        } else {
            store.dropColumn(table.name(), column.name());
        }
    }

    private static String unused(Names names, StoredTable table, Token name) {
        if (Names.findColumn(table.schema(), name).isPresent()) {
            throw names.error(name, SqlState.INVALID, table.name() + " already has a column " + name.value());
        }
        return name.value();
    }
}
