package dev.basalt.model;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A table's columns, in order, and those of them that make its key. Immutable.
 *
 * {@snippet :
 * Schema orders = Schema.builder().column("id", ColumnType.LONG).column("city", ColumnType.TEXT).key("id").build();
 * }
 */
public final class Schema {
    private final List<Column> columns;
    private final List<Column> key;
    private final Map<String, Integer> indexByName = new HashMap<>();
    private final Map<Integer, Integer> indexById = new HashMap<>();

    /** For columns whose ids are already settled. {@link #builder()} numbers new ones. */
    public Schema(List<Column> columns, List<String> key) {
        Limits.check(columns.size(), Limits.COLUMNS, "columns in a table");
        this.columns = List.copyOf(columns);
        for (Column column : columns) {
            int index = indexByName.size();
            if (indexByName.put(column.name(), index) != null) {
                throw new SchemaException("two columns are named " + column.name());
            }
            if (column.id() <= 0 || indexById.put(column.id(), index) != null) {
                throw new SchemaException("column " + column.name() + " needs a positive id of its own");
            }
        }
        this.key = key.stream().map(this::column).toList();
        if (key.isEmpty() || Set.copyOf(key).size() < key.size()) {
            throw new SchemaException("a key needs at least one column, and each only once: " + key);
        }
        for (Column column : this.key) {
            if (column.nullable()) {
                throw new SchemaException("key column " + column.name() + " cannot be nullable");
            }
        }
    }

    public static Builder builder() {
        return new Builder();
    }

    public List<Column> columns() {
        return columns;
    }

    /** The key's columns, in the order that rows sort by. */
    public List<Column> key() {
        return key;
    }

    public boolean has(String name) {
        return indexByName.containsKey(name);
    }

    public Column column(String name) {
        return columns.get(indexOf(name));
    }

    public int indexOf(String name) {
        Integer index = indexByName.get(name);
        if (index == null) {
            throw new SchemaException("there is no column " + name + "; the columns are " + names(columns));
        }
        return index;
    }

    /** The place of the column with this permanent id, or -1. */
    public int indexOfId(int id) {
        return indexById.getOrDefault(id, -1);
    }

    /** A row with one value for each column, in order. The values are checked when the row is written. */
    public Row row(@Nullable Object... values) {
        return new Row(this, values);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other == this || (other instanceof Schema that && columns.equals(that.columns) && key.equals(that.key));
    }

    @Override
    public int hashCode() {
        return Objects.hash(columns, key);
    }

    @Override
    public String toString() {
        return columns.stream()
                .map(Column::toString)
                .collect(Collectors.joining(", ", "(", ") key (" + names(key) + ")"));
    }

    private static String names(List<Column> columns) {
        return columns.stream().map(Column::name).collect(Collectors.joining(", "));
    }

    /** Collects columns in order, and numbers them from 1. */
    public static final class Builder {
        private final List<Column> columns = new ArrayList<>();
        private List<String> key = List.of();

        private Builder() {}

        /** Adds a column that may be null, unless it becomes part of the key. */
        public Builder column(String name, ColumnType type) {
            columns.add(new Column(columns.size() + 1, name, type, true));
            return this;
        }

        /** Adds a column that is never null. */
        public Builder required(String name, ColumnType type) {
            columns.add(new Column(columns.size() + 1, name, type, false));
            return this;
        }

        public Builder key(String... names) {
            key = List.of(names);
            return this;
        }

        public Schema build() {
            return new Schema(
                    columns.stream()
                            .map(c -> key.contains(c.name()) ? new Column(c.id(), c.name(), c.type(), false) : c)
                            .toList(),
                    key);
        }
    }
}
