package dev.basalt.formats;

import dev.basalt.core.row.Cells;
import dev.basalt.formats.text.ValueText;
import dev.basalt.model.Column;
import dev.basalt.model.ColumnType;
import dev.basalt.model.LimitException;
import dev.basalt.model.SchemaException;
import dev.basalt.scan.ColumnVector;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.util.function.BiConsumer;

/** Gives a file's column the type of the table's, for each value that survives that exactly. */
final class Conversion {
    private Conversion() {}

    /** A row that cannot be converted is left null, and given to {@code faults} with the reason. */
    static void convert(
            ColumnVector source, int rows, Column column, ColumnVector target, BiConsumer<Integer, String> faults) {
        ColumnType from = source.type();
        if (from.widensTo(column.type()) && from.isStoredLike(column.type())) {
            System.arraycopy(source.longs(), 0, target.longs(), 0, rows);
            System.arraycopy(source.nulls(), 0, target.nulls(), 0, source.nulls().length);
            target.borrow(source.strings());
            return;
        }
        Cells cell = new Cells(1);
        for (int row = 0; row < rows; row++) {
            cell.setNull(0);
            try {
                Object value = source.get(row);
                if (value != null) {
                    cell.set(0, column, adapt(value, column));
                }
            } catch (SchemaException | LimitException e) {
                faults.accept(row, String.valueOf(e.getMessage()));
            }
            target.set(row, cell, 0);
        }
    }

    private static Object adapt(Object value, Column column) {
        return switch (column.type().kind()) {
            case TEXT, JSON -> value instanceof byte[] bytes ? text(bytes, column) : ValueText.format(value);
            case BYTES -> value instanceof String text ? text.getBytes(StandardCharsets.UTF_8) : value;
            default ->
                switch (value) {
                    case String text -> ValueText.parse(column, text);
                    case LocalDate date when column.type().kind() == ColumnType.Kind.TIMESTAMP -> date.atStartOfDay();
                    default -> value;
                };
        };
    }

    private static String text(byte[] bytes, Column column) {
        try {
            return StandardCharsets.UTF_8
                    .newDecoder()
                    .decode(ByteBuffer.wrap(bytes))
                    .toString();
        } catch (CharacterCodingException e) {
            throw new SchemaException(
                    "column " + column.name() + " is " + column.type() + ", and these bytes are not UTF-8", e);
        }
    }
}
