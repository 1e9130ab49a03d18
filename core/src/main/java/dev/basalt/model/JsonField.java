package dev.basalt.model;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A value inside JSON documents, and the type to read it as. It is null where the path leads nowhere, and for bytes that
 * are not exactly one JSON value in UTF-8, at most {@link Limits#JSON_DEPTH} deep.
 *
 * {@snippet :
 * String magnitude = JsonField.of("$.properties.mag", JsonField.Reading.DOUBLE).in("value");
 * table.scanColumns(List.of("key", magnitude), Filter.greater(magnitude, 4.5), KeyRange.all());
 * }
 */
public record JsonField(JsonPath path, Reading reading) {
    /** What a value becomes. JSON's {@code null} is null in every reading but {@link #JSON} and {@link #KIND}. */
    public enum Reading {
        /** Any value as it is written. */
        JSON,
        /** A string unescaped, and anything else as it is written. */
        TEXT,
        /** As {@link #TEXT}, but null for an object or array. */
        SCALAR,
        /** A number or string that spells an integer of 64 bits, with no fraction or exponent. */
        LONG,
        /** As {@link #LONG}, but null outside 32 bits. */
        INT,
        /** A number or string that spells a double, rounded to the nearest. Null if that overflows. */
        DOUBLE,
        /** {@link #TEXT} where {@link #LONG} is null, and otherwise null: what a cast would refuse. */
        NOT_LONG,
        /** Likewise for {@link #DOUBLE}. */
        NOT_DOUBLE,
        /** The {@link Kind#code()} of what is there. It is null only for a null cell. */
        KIND
    }

    /** What a path leads to. */
    public enum Kind {
        /** The bytes are not a document. */
        INVALID,
        MISSING,
        NULL,
        BOOLEAN,
        NUMBER,
        STRING,
        ARRAY,
        OBJECT;

        /** That of the valid value which begins with this byte. */
        public static Kind startingWith(int first) {
            return switch (first) {
                case '"' -> STRING;
                case '{' -> OBJECT;
                case '[' -> ARRAY;
                case 'n' -> NULL;
                case 't', 'f' -> BOOLEAN;
                default -> NUMBER;
            };
        }

        /** Its place in this list. */
        @SuppressWarnings("EnumOrdinal") // Codes are never stored.
        public int code() {
            return ordinal();
        }
    }

    /** A field of the documents in one column. */
    public record Reference(String column, JsonField field) {
        /** Reads a name that {@link JsonField#in} gave, or returns null for any other. */
        public static @Nullable Reference parse(String name) {
            List<JsonPath.Step> steps = new ArrayList<>();
            int end = JsonPath.readSteps(name, steps);
            if (end < 0) {
                return null;
            }
            for (Reading reading : Reading.values()) {
                String between = between(reading);
                if (name.startsWith(between, end)) {
                    return new Reference(
                            name.substring(end + between.length()), new JsonField(new JsonPath(steps), reading));
                }
            }
            return null;
        }
    }

    public static JsonField of(String path, Reading reading) {
        return new JsonField(JsonPath.parse(path), reading);
    }

    public ColumnType type() {
        return switch (reading) {
            case JSON -> ColumnType.JSON;
            case INT, KIND -> ColumnType.INT;
            case LONG -> ColumnType.LONG;
            case DOUBLE -> ColumnType.DOUBLE;
            case TEXT, SCALAR, NOT_LONG, NOT_DOUBLE -> ColumnType.TEXT;
        };
    }

    /**
     * The name by which a column scan and its filter know this field of a bytes, text or JSON column, such as
     * {@code $.mag as double in value}. It has the limit of any column's name, and a real column of that name hides it.
     */
    public String in(String column) {
        return path + between(reading) + column;
    }

    private static String between(Reading reading) {
        return " as " + reading.name().toLowerCase(Locale.ROOT) + " in ";
    }
}
