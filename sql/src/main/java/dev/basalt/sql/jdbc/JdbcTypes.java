package dev.basalt.sql.jdbc;

import dev.basalt.model.ColumnType;
import dev.basalt.model.Limits;
import java.sql.Types;
import java.time.OffsetDateTime;

/** Column types in JDBC's terms. */
final class JdbcTypes {
    private JdbcTypes() {}

    static int code(ColumnType type) {
        return switch (type.kind()) {
            case BOOLEAN -> Types.BOOLEAN;
            case INT -> Types.INTEGER;
            case LONG -> Types.BIGINT;
            case FLOAT -> Types.REAL;
            case DOUBLE -> Types.DOUBLE;
            case DECIMAL -> Types.DECIMAL;
            case TEXT, JSON -> Types.VARCHAR;
            case BYTES -> Types.VARBINARY;
            case DATE -> Types.DATE;
            case TIMESTAMP -> Types.TIMESTAMP;
            case INSTANT -> Types.TIMESTAMP_WITH_TIMEZONE;
        };
    }

    /** The class that {@code getObject} gives. */
    static String className(ColumnType type) {
        return (type.kind() == ColumnType.Kind.INSTANT
                        ? OffsetDateTime.class
                        : type.kind().javaType())
                .getName();
    }

    /** Digits for a number, characters for a time, and bytes for the rest. */
    static int precision(ColumnType type) {
        return switch (type.kind()) {
            case BOOLEAN -> 1;
            case INT, DATE -> 10;
            case LONG -> 19;
            case FLOAT -> 9;
            case DOUBLE -> 17;
            case DECIMAL -> type.precision() == 0 ? Limits.DECIMAL_DIGITS : type.precision();
            case TEXT, JSON, BYTES -> Limits.VALUE_BYTES;
            case TIMESTAMP -> "2013-01-31 10:00:00.".length() + type.scale();
            case INSTANT -> "2013-01-31 10:00:00.+00".length() + type.scale();
        };
    }

    static int displaySize(ColumnType type) {
        return switch (type.kind()) {
            case BOOLEAN -> "false".length();
            case INT, LONG -> precision(type) + "-".length();
            case DECIMAL -> precision(type) + "-0.".length();
            case FLOAT, DOUBLE -> precision(type) + "-.E-308".length();
            default -> precision(type);
        };
    }

    static boolean isNumber(ColumnType type) {
        return Number.class.isAssignableFrom(type.kind().javaType());
    }

    static boolean isText(ColumnType type) {
        return type.kind().javaType() == String.class;
    }
}
