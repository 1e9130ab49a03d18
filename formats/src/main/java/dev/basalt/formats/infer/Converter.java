package dev.basalt.formats.infer;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.primitives.Ints;
import dev.basalt.core.row.Decimals;
import dev.basalt.core.row.Values;
import dev.basalt.formats.text.Escapes;
import dev.basalt.formats.text.NumberScanner;
import dev.basalt.formats.text.TimeScanner;
import dev.basalt.formats.text.ValueText;
import dev.basalt.formats.text.Words;
import dev.basalt.model.Column;
import dev.basalt.model.ColumnType;
import dev.basalt.model.SchemaException;
import dev.basalt.scan.ByteStrings;
import dev.basalt.scan.ColumnVector;
import java.time.LocalDate;
import java.time.temporal.Temporal;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.io.JsonStringEncoder;

/** Turns a column's cells into values of its type, exactly or not at all. For one thread. */
final class Converter {
    /** Below this, a double tells all whole numbers apart, and prints any of them over a power of ten as written. */
    private static final long EXACT_DIGITS = 1_000_000_000_000_000L;

    private static final int COMPACT_DATE_LENGTH = "20130131".length();

    private final Column column;
    private final ColumnType type;
    private final Notation notation;
    private final boolean json;
    private final NumberScanner number = new NumberScanner();
    private final TimeScanner time = new TimeScanner();
    private int row;

    Converter(Column column, Notation notation, Dialect dialect) {
        this.column = column;
        this.notation = notation;
        type = column.type();
        json = dialect.json();
    }

    /** The row at which {@link #convert} failed. */
    int failedRow() {
        return row;
    }

    /** Sets these rows of the vector, or throws a SchemaException that names the column and the cell. */
    void convert(CellColumn cells, int from, int to, ColumnVector out) {
        for (int start = from, end; start < to; start = end) {
            end = cells.runEnd(start, to);
            int form = cells.form(start);
            if (form == CellColumn.NULL) {
                for (int i = start; i < end; i++) {
                    out.setNull(i);
                }
            } else if (type.kind() == ColumnType.Kind.TEXT) {
                copyText(cells, start, end, out);
            } else if (!scaleRun(cells, start, end, factor(form), out.longs())) {
                for (row = start; row < end; row++) {
                    convertCell(cells, form, out);
                }
            }
        }
    }

    private static void copyText(CellColumn cells, int from, int to, ColumnVector out) {
        long[] codes = out.longs();
        ByteStrings strings = out.strings();
        boolean spelled = cells.form(from) < CellColumn.DATE;
        for (int i = from; i < to; i++) {
            if (!spelled) {
                cells.spell(i);
            }
            codes[i] = strings.add(cells.bytes(), cells.from(i), (int) cells.value(i));
        }
    }

    /** What turns any cell of this form into a stored value; 0 if no one factor does. */
    private long factor(int form) {
        boolean micros = type.scale() == ColumnType.TIMESTAMP.scale();
        return switch (type.kind()) {
            case LONG -> form == CellColumn.INTEGER ? 1 : 0;
            case DATE -> form == CellColumn.DATE ? 1 : 0;
            case TIMESTAMP -> micros && (form == CellColumn.TIME || form == CellColumn.SPACED_TIME) ? 1_000_000 : 0;
            case INSTANT -> micros && form == CellColumn.INSTANT ? 1_000_000 : 0;
            default -> 0;
        };
    }

    private static boolean scaleRun(CellColumn cells, int from, int to, long factor, long[] out) {
        if (factor == 0) {
            return false;
        }
        for (int i = from; i < to; i++) {
            out[i] = cells.value(i) * factor;
        }
        return true;
    }

    private void convertCell(CellColumn cells, int form, ColumnVector out) {
        char mark = json && !cells.isQuoted(row) ? '.' : notation.mark();
        boolean plainNumber = form == CellColumn.INTEGER || (form > CellColumn.INTEGER && mark == '.');
        if (plainNumber && setShort(cells.value(row), form - CellColumn.INTEGER, out)) {
            return;
        }
        cells.spell(row);
        if (type.kind() == ColumnType.Kind.JSON && json) {
            setDocument(cells, out);
        } else if (type.kind() == ColumnType.Kind.JSON || type.kind() == ColumnType.Kind.BYTES) {
            String cell = cells.string(row);
            set(cell.isEmpty() && type.kind() == ColumnType.Kind.JSON ? null : ValueText.parse(column, cell), out);
        } else {
            convertText(cells, mark, out);
        }
    }

    /** The JSON reader has checked it already. */
    private void setDocument(CellColumn cells, ColumnVector out) {
        if (cells.isQuoted(row)) {
            StringBuilder string = new StringBuilder().append('"');
            JsonStringEncoder.getInstance().quoteAsString(cells.string(row), string);
            setBytes(string.append('"').toString().getBytes(UTF_8), out);
        } else {
            copyText(cells, row, row + 1, out);
        }
    }

    private void convertText(CellColumn cells, char mark, ColumnVector out) {
        byte[] text = cells.bytes();
        int from = Words.start(text, cells.from(row), cells.to(row));
        int to = Words.end(text, from, cells.to(row));
        Words.Meaning word = Words.meaning(text, from, to);
        if (word == Words.Meaning.NULL || (word == Words.Meaning.NAN && !type.isFloating())) {
            out.setNull(row);
            return;
        }
        boolean fits = switch (type.kind()) {
            case BOOLEAN -> setTruth(word, text, from, to, out);
            case DATE, TIMESTAMP, INSTANT -> setTime(text, from, to, out);
            default ->
                word == Words.Meaning.NONE
                        ? number.scan(text, from, to, mark) && setNumber(out)
                        : setNotFinite(word, out);
        };
        if (!fits) {
            throw ValueText.misfit(column, cells.string(row));
        }
    }

    private boolean setTruth(Words.Meaning word, byte[] text, int from, int to, ColumnVector out) {
        out.longs()[row] = switch (word) {
            case TRUE -> 1;
            case FALSE -> 0;
            default ->
                switch (Ascii.toLowerCase(new String(text, from, to - from, UTF_8))) {
                    case "1", "t", "y", "yes" -> 1;
                    case "0", "f", "n", "no" -> 0;
                    default -> -1;
                };
        };
        return out.longs()[row] >= 0;
    }

    private boolean setTime(byte[] text, int from, int to, ColumnVector out) {
        if (!time.scan(text, from, to, notation.dayFirst())) {
            return to - from == COMPACT_DATE_LENGTH && setCompactDate(new String(text, from, to - from, UTF_8), out);
        }
        if (time.hasShortYear() && !notation.shortYears()) {
            throw new SchemaException("column " + column.name() + " has "
                    + Escapes.quoted(new String(text, from, to - from, UTF_8)) + ", and " + Verdicts.SHORT_YEAR);
        }
        if (time.hasZone() != (type.kind() == ColumnType.Kind.INSTANT)) {
            return false;
        }
        if (type.kind() == ColumnType.Kind.DATE) {
            out.longs()[row] = Math.floorDiv(time.seconds(), TimeScanner.DAY_SECONDS);
            return time.seconds() % TimeScanner.DAY_SECONDS == 0 && time.nanos() == 0;
        }
        Temporal value = time.value();
        set(value instanceof LocalDate date ? date.atStartOfDay() : value, out);
        return true;
    }

    private boolean setCompactDate(String text, ColumnVector out) {
        Integer date = type.kind() == ColumnType.Kind.DATE ? Ints.tryParse(text) : null;
        out.longs()[row] = date == null
                ? TimeScanner.NO_SUCH_DAY
                : TimeScanner.epochDay(date / 10_000, date / 100 % 100, date % 100);
        return out.longs()[row] != TimeScanner.NO_SUCH_DAY;
    }

    private boolean setNotFinite(Words.Meaning word, ColumnVector out) {
        out.longs()[row] = Values.sortable(
                word == Words.Meaning.NAN
                        ? Double.NaN
                        : word == Words.Meaning.INFINITY ? Double.POSITIVE_INFINITY : Double.NEGATIVE_INFINITY);
        return type.isFloating() && word != Words.Meaning.TRUE && word != Words.Meaning.FALSE;
    }

    private boolean setNumber(ColumnVector out) {
        boolean minusZero = number.isNegative() && number.unscaled() == 0;
        if (minusZero || !number.isShort() || !setShort(number.unscaled(), number.scale(), out)) {
            set(ValueText.parse(column, number.plain()), out);
        }
        return true;
    }

    /** Sets a number of up to 18 digits without allocating, or returns false to leave it to the general way. */
    private boolean setShort(long unscaled, int scale, ColumnVector out) {
        if (scale < 0 || scale > Decimals.LONG_DIGITS) {
            return false;
        }
        long[] longs = out.longs();
        return switch (type.kind()) {
            case INT, LONG -> {
                longs[row] = unscaled;
                yield scale == 0 && (type.kind() == ColumnType.Kind.LONG || unscaled == (int) unscaled);
            }
            case DOUBLE -> {
                longs[row] = Values.sortable(unscaled / (double) Decimals.powerOfTen(scale));
                yield Math.abs(unscaled) < EXACT_DIGITS;
            }
            case DECIMAL -> setDecimal(unscaled, scale, out);
            default -> false;
        };
    }

    private boolean setDecimal(long unscaled, int scale, ColumnVector out) {
        if (type.precision() == 0) {
            out.longs()[row] = Decimals.encode(unscaled, scale, out.strings());
            return true;
        }
        int shift = type.scale() - scale;
        if (!type.isStoredAsLong()
                || shift < 0
                || Math.abs(unscaled) >= Decimals.powerOfTen(type.precision() - shift)) {
            return false;
        }
        out.longs()[row] = unscaled * Decimals.powerOfTen(shift);
        return true;
    }

    private void set(@Nullable Object value, ColumnVector out) {
        if (value == null) {
            out.setNull(row);
        } else if (type.isStoredAsLong()) {
            out.longs()[row] = Values.toLong(column, value);
        } else {
            setBytes(Values.toBytes(column, value), out);
        }
    }

    private void setBytes(byte[] bytes, ColumnVector out) {
        out.longs()[row] = out.strings().add(bytes, 0, bytes.length);
    }
}
