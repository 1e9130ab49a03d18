package dev.basalt.model;

import java.util.Arrays;
import java.util.HexFormat;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One value for each column of a schema, as {@link ColumnType.Kind#javaType()} names them. See {@link Schema#row}. */
public final class Row {
    private final Schema schema;
    private final @Nullable Object[] values;

    Row(Schema schema, @Nullable Object[] values) {
        if (values.length != schema.columns().size()) {
            throw new SchemaException("a row of " + values.length + " values does not fit " + schema);
        }
        this.schema = schema;
        this.values = values.clone();
    }

    public Schema schema() {
        return schema;
    }

    public @Nullable Object get(int index) {
        return values[index];
    }

    public @Nullable Object get(String column) {
        return values[schema.indexOf(column)];
    }

    public <T> @Nullable T get(String column, Class<T> type) {
        Object value = get(column);
        if (value != null && !type.isInstance(value)) {
            throw new SchemaException("column " + column + " holds a "
                    + value.getClass().getSimpleName() + ", not a " + type.getSimpleName());
        }
        return type.cast(value);
    }

    /** A copy with one value replaced. */
    public Row with(String column, @Nullable Object value) {
        Row copy = new Row(schema, values);
        copy.values[schema.indexOf(column)] = value;
        return copy;
    }

    /** Rows are equal when they have the same column names and values, in the same order. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Row that
                && Arrays.deepEquals(values, that.values)
                && IntStream.range(0, values.length).allMatch(i -> name(i).equals(that.name(i)));
    }

    @Override
    public int hashCode() {
        return Arrays.deepHashCode(values);
    }

    @Override
    public String toString() {
        StringJoiner text = new StringJoiner(", ", "{", "}");
        for (int i = 0; i < values.length; i++) {
            text.add(name(i) + "="
                    + (values[i] instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : values[i]));
        }
        return text.toString();
    }

    private String name(int index) {
        return schema.columns().get(index).name();
    }
}
