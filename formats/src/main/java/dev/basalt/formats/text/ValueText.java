package dev.basalt.formats.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.basalt.core.io.ByteWriter;
import dev.basalt.model.Column;
import dev.basalt.model.ColumnType;
import dev.basalt.model.SchemaException;
import dev.basalt.scan.ColumnVector;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Converts between a column's values and their text. What {@link #format} prints, {@link #parse} reads back. */
public final class ValueText {
    private static final Pattern DECIMAL_TYPE = Pattern.compile("decimal\\((\\d{1,2}), ?(\\d{1,2})\\)");
    private static final List<ColumnType> NAMED_TYPES = List.of(
            ColumnType.BOOLEAN,
            ColumnType.INT,
            ColumnType.LONG,
            ColumnType.FLOAT,
            ColumnType.DOUBLE,
            ColumnType.DECIMAL,
            ColumnType.TEXT,
            ColumnType.BYTES,
            ColumnType.JSON,
            ColumnType.DATE,
            ColumnType.TIMESTAMP,
            ColumnType.TIMESTAMP_NANOS,
            ColumnType.INSTANT,
            ColumnType.INSTANT_NANOS);

    private ValueText() {}

    /**
     * Reads a value of the column's kind. The store checks its range and precision when it is written.
     *
     * @throws SchemaException if the text is no such value
     */
    public static Object parse(Column column, String text) {
        ColumnType.Kind kind = column.type().kind();
        Object value = switch (kind) {
            case TEXT, JSON -> text;
            case BYTES -> ByteText.parse(text);
            case BOOLEAN -> truth(text);
            case INT, LONG -> whole(text);
            case FLOAT, DOUBLE -> NumberText.floating(text, kind == ColumnType.Kind.FLOAT);
            case DECIMAL -> NumberText.decimal(text);
            case DATE, TIMESTAMP, INSTANT -> {
                Object time = TimeText.parse(text);
                yield kind.javaType().isInstance(time) ? time : null;
            }
        };
        if (value == null) {
            throw misfit(column, text);
        }
        return value;
    }

    /** The error for text that is no value of the column's kind. */
    public static SchemaException misfit(Column column, String text) {
        return new SchemaException("column " + column.name() + " is " + column.type() + " and needs "
                + expectation(column.type().kind()) + ", not " + Escapes.quoted(text));
    }

    /** True or false in any letter case; null for other text. */
    public static @Nullable Boolean truth(String text) {
        return text.equalsIgnoreCase("true") ? Boolean.TRUE : text.equalsIgnoreCase("false") ? Boolean.FALSE : null;
    }

    private static @Nullable Number whole(String text) {
        try {
            return Long.valueOf(text);
        } catch (NumberFormatException notPlain) {
            // The store takes 5.0 and refuses 5.5.
            return NumberText.decimal(text);
        }
    }

    private static String expectation(ColumnType.Kind kind) {
        return switch (kind) {
            case BOOLEAN -> "true or false";
            case INT, LONG -> "a whole number";
            case FLOAT, DOUBLE -> "a number within its range and precision";
            case DECIMAL -> "a number";
            case DATE -> "a date like 2013-01-31";
            case TIMESTAMP -> "a time with no zone, like 2013-01-31T10:00:00";
            case INSTANT -> "a time with a zone, like 2013-01-31T10:00:00Z";
            case TEXT, JSON, BYTES -> "text";
        };
    }

    public static String format(Object value) {
        return switch (value) {
            case byte[] bytes -> ByteText.format(bytes);
            case BigDecimal decimal -> decimal.scale() >= 0 ? decimal.toPlainString() : decimal.toString();
            case Double _, Float _ -> NumberText.format((Number) value);
            case LocalDateTime time -> TimeText.format(time.toInstant(ZoneOffset.UTC), false);
            case Instant time -> TimeText.format(time, true);
            default -> value.toString();
        };
    }

    /** Writes what {@link #format} gives for a row that is not null, as UTF-8, and mostly without allocating. */
    public static void write(ByteWriter out, ColumnVector column, int row) {
        ColumnType type = column.type();
        long value = column.getLong(row);
        switch (type.kind()) {
            case INT, LONG -> NumberText.write(out, value, 0);
            case DOUBLE -> NumberText.write(out, column.getDouble(row));
            case DATE -> TimeText.writeDate(out, value);
            case TIMESTAMP, INSTANT -> {
                boolean micros = type.scale() == ColumnType.TIMESTAMP.scale();
                long seconds = micros ? Math.floorDiv(value, 1_000_000) : Math.floorDiv(value, 1_000_000_000);
                long nanos = micros ? (value - seconds * 1_000_000) * 1000 : value - seconds * 1_000_000_000;
                TimeText.write(out, seconds, (int) nanos, type.kind() == ColumnType.Kind.INSTANT);
            }
            default -> {
                if (type.kind() == ColumnType.Kind.DECIMAL && type.isStoredAsLong()) {
                    NumberText.write(out, value, type.scale());
                } else {
                    out.raw(format(requireNonNull(column.get(row))).getBytes(UTF_8));
                }
            }
        }
    }

    /** A key's values, one after another as on a command line. */
    public static String formatKey(List<?> values) {
        return values.stream().map(ValueText::format).collect(Collectors.joining(" "));
    }

    /** The type that prints as {@code name}. */
    public static ColumnType parseType(String name) {
        String lower = name.toLowerCase(Locale.ROOT);
        Matcher decimal = DECIMAL_TYPE.matcher(lower);
        if (decimal.matches()) {
            return ColumnType.decimal(Integer.parseInt(decimal.group(1)), Integer.parseInt(decimal.group(2)));
        }
        return NAMED_TYPES.stream()
                .filter(type -> type.toString().equals(lower))
                .findFirst()
                .orElseThrow(() -> new SchemaException(
                        "there is no type " + name + "; the types are " + NAMED_TYPES + " and decimal(DIGITS,SCALE)"));
    }
}
