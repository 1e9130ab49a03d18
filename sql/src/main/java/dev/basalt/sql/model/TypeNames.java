package dev.basalt.sql.model;

import dev.basalt.model.ColumnType;

/** Column types as SQL spells them. */
public final class TypeNames {
    private TypeNames() {}

    /** The name without a precision or scale, such as {@code DECIMAL}. */
    public static String of(ColumnType type) {
        return switch (type.kind()) {
            case INT -> "INTEGER";
            case LONG -> "BIGINT";
            case FLOAT -> "REAL";
            case TEXT -> "VARCHAR";
            case BYTES -> "VARBINARY";
            case INSTANT -> "TIMESTAMPTZ";
            case BOOLEAN, DOUBLE, DECIMAL, JSON, DATE, TIMESTAMP -> type.kind().name();
        };
    }

    /** As {@code CREATE TABLE} takes it, such as {@code DECIMAL(12,2)}. */
    public static String declared(ColumnType type) {
        if (type.precision() > 0) {
            return of(type) + "(" + type.precision() + "," + type.scale() + ")";
        }
        return type.scale() == ColumnType.TIMESTAMP_NANOS.scale() ? of(type) + "(9)" : of(type);
    }
}
