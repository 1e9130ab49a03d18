package dev.basalt.sql.model;

import dev.basalt.model.ColumnType;

/** One column of a query's result. */
public record ResultColumn(String name, ColumnType type, boolean nullable) {
    public String typeName() {
        return TypeNames.of(type);
    }
}
