package dev.basalt.model;

/**
 * One column of a schema.
 *
 * @param id stays with the column through renames and is never given to another, so files need no rewrite
 */
public record Column(int id, String name, ColumnType type, boolean nullable) {
    public Column {
        Limits.checkName(name, "column");
    }

    @Override
    public String toString() {
        return name + " " + type + (nullable ? "" : " not null");
    }
}
