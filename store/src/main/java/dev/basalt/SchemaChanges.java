package dev.basalt;

import dev.basalt.model.Column;
import dev.basalt.model.ColumnType;
import dev.basalt.model.Schema;
import dev.basalt.model.SchemaException;
import dev.basalt.store.TableDefinition;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** The changes that a schema allows without a rewrite. Each returns a new definition, or refuses and says why. */
final class SchemaChanges {
    private SchemaChanges() {}

    static TableDefinition add(TableDefinition table, String name, ColumnType type) {
        return addAll(table, List.of(new Column(1, name, type, true)));
    }

    /** Adds columns under new ids. */
    static TableDefinition addAll(TableDefinition table, List<Column> added) {
        Schema schema = typed(table);
        List<Column> columns = new ArrayList<>(schema.columns());
        int id = table.format().nextColumnId();
        for (Column column : added) {
            columns.add(new Column(id++, column.name(), column.type(), true));
        }
        return added.isEmpty() ? table : table.withSchema(new Schema(columns, names(schema.key())));
    }

    static TableDefinition drop(TableDefinition table, String name) {
        Schema schema = typed(table);
        Column column = schema.column(name);
        if (schema.key().contains(column)) {
            throw new SchemaException("column " + name + " is part of the key, and cannot be dropped");
        }
        return table.withSchema(new Schema(
                schema.columns().stream().filter(other -> !other.equals(column)).toList(), names(schema.key())));
    }

    static TableDefinition rename(TableDefinition table, String name, String newName) {
        Column column = typed(table).column(name);
        return replace(table, new Column(column.id(), newName, column.type(), column.nullable()));
    }

    static TableDefinition widen(TableDefinition table, String name, ColumnType wider) {
        Column column = typed(table).column(name);
        ColumnType type = column.type();
        if (!type.widensTo(wider)) {
            throw new SchemaException(
                    "column " + name + " is " + type + ", and " + wider + " cannot hold all its values");
        }
        if (typed(table).key().contains(column) && !type.keepsKeysAs(wider)) {
            throw new SchemaException(
                    "key column " + name + " cannot go from " + type + " to " + wider + " without rewriting every key");
        }
        return replace(table, new Column(column.id(), name, wider, column.nullable()));
    }

    /**
     * The nullable columns that {@code wanted} has and the table lacks. Any other difference is refused: a writer that
     * does not know a column would erase its values.
     *
     * @param who names the record or schema in a message
     */
    static List<Column> missingFrom(Schema stored, Schema wanted, String who) {
        for (Column column : wanted.columns()) {
            if (!stored.has(column.name())) {
                if (!column.nullable()) {
                    throw new SchemaException(who + " has a new field " + column.name()
                            + " that cannot be null, and the existing rows have no value for it");
                }
                continue;
            }
            ColumnType type = stored.column(column.name()).type();
            if (!type.equals(column.type())) {
                throw new SchemaException(
                        who + " has field " + column.name() + " as " + column.type() + ", and the table has it as "
                                + type + (type.widensTo(column.type()) ? ": widen the column first" : ""));
            }
        }
        for (Column column : stored.columns()) {
            if (!wanted.has(column.name())) {
                throw new SchemaException(who + " has no field " + column.name()
                        + ", which the table has: add it, or drop or rename the column first");
            }
        }
        if (!names(stored.key()).equals(names(wanted.key()))) {
            throw new SchemaException(
                    who + " has the key " + names(wanted.key()) + ", and the table has " + names(stored.key()));
        }
        return wanted.columns().stream()
                .filter(column -> !stored.has(column.name()))
                .toList();
    }

    private static TableDefinition replace(TableDefinition table, Column changed) {
        UnaryOperator<Column> replacing = column -> column.id() == changed.id() ? changed : column;
        Schema schema = typed(table);
        return table.withSchema(new Schema(
                schema.columns().stream().map(replacing).toList(),
                names(schema.key().stream().map(replacing).toList())));
    }

    static Schema typed(TableDefinition table) {
        if (!table.isTyped()) {
            throw new SchemaException("table " + table.name() + " holds bytes, and has no schema");
        }
        return table.format().schema();
    }

    private static List<String> names(List<Column> columns) {
        return columns.stream().map(Column::name).toList();
    }
}
