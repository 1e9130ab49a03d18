package dev.basalt.columnar.json;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.basalt.core.io.ByteReader;
import dev.basalt.core.io.ByteWriter;
import dev.basalt.core.row.Cells;
import dev.basalt.core.row.Decimals;
import dev.basalt.core.row.NumberText;
import dev.basalt.core.row.Values;
import dev.basalt.model.ColumnType;
import java.math.BigDecimal;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How the scalars of one path are stored.
 *
 * @param scale for a decimal, the power of ten by which it is multiplied
 * @param places the fewest digits that its numbers are usually written with after the point
 */
public record PathColumn(Type type, int scale, int places) {
    /** Longer numbers are kept as they are written. */
    static final int MAX_NUMBER_BYTES = 24;

    private static final byte[] NULL = "null".getBytes(ISO_8859_1);

    /** The types of columns, each with its tag. */
    public enum Type {
        LONG(1),
        DECIMAL(2),
        /** Numbers of more digits, which are the shortest to give their double. */
        DOUBLE(3),
        /** What lies between the quotes, with its escapes. */
        STRING(4),
        /** As written. */
        BOOLEAN(5),
        /** Any scalars, as written. */
        MIXED(6);

        private final int tag;

        Type(int tag) {
            this.tag = tag;
        }
    }

    static PathColumn of(Type type) {
        return new PathColumn(type, 0, 0);
    }

    /** Null if the path has no column. */
    static @Nullable PathColumn read(ByteReader in) {
        int tag = in.fixedByte();
        return tag == 0
                ? null
                : new PathColumn(
                        Stream.of(Type.values())
                                .filter(type -> type.tag == tag)
                                .findAny()
                                .orElseThrow(),
                        Objects.checkIndex(in.fixedByte(), NumberText.EXACT_DIGITS),
                        in.fixedByte());
    }

    void write(ByteWriter out) {
        out.fixedByte(type.tag).fixedByte(scale).fixedByte(places);
    }

    /** The type of its chunk. */
    public ColumnType stored() {
        return switch (type) {
            case LONG, DECIMAL -> ColumnType.LONG;
            case DOUBLE -> ColumnType.DOUBLE;
            case STRING, BOOLEAN, MIXED -> ColumnType.BYTES;
        };
    }

    /** Writes the JSON of a cell of this column. */
    public void write(Cells cells, int cell, int leastPlaces, ByteWriter out) {
        if (cells.isNull(cell)) {
            writeNull(out);
        } else if (stored().isStoredAsLong()) {
            writeNumber(cells.number(cell), leastPlaces, out);
        } else {
            writeQuote(out);
            out.raw(cells.array(cell), cells.offset(cell), cells.length(cell));
            writeQuote(out);
        }
    }

    public static void writeNull(ByteWriter out) {
        out.raw(NULL);
    }

    /** Comes before and after the bytes of a stored string. */
    public void writeQuote(ByteWriter out) {
        if (type == Type.STRING) {
            out.fixedByte('"');
        }
    }

    /** Writes a stored number with no exponent, and with zeros at its end only to fill {@code leastPlaces}. */
    public void writeNumber(long stored, int leastPlaces, ByteWriter out) {
        if (type == Type.DOUBLE) {
            out.raw(spell(Values.fromSortable(stored), leastPlaces).getBytes(ISO_8859_1));
            return;
        }
        // Negative, since the least long has no opposite.
        long rest = stored < 0 ? stored : -stored;
        int shown = scale;
        for (; shown > leastPlaces && rest % 10 == 0; shown--) {
            rest /= 10;
        }
        int digits = rest == Long.MIN_VALUE ? Decimals.LONG_DIGITS + 1 : Math.max(shown + 1, Decimals.digits(-rest));
        int length = digits + (shown > 0 ? 1 : 0) + (stored < 0 ? 1 : 0);
        int start = out.extend(length);
        byte[] text = out.array();
        text[start] = '-';
        for (int at = start + length - 1, done = 0; done < digits; rest /= 10) {
            text[at--] = (byte) ('0' - rest % 10);
            if (++done == shown) {
                text[at--] = '.';
            }
        }
    }

    private static String spell(double value, int leastPlaces) {
        String shortest = Double.toString(value);
        if (shortest.indexOf('E') < 0
                && !shortest.endsWith("0")
                && shortest.length() - shortest.indexOf('.') > leastPlaces) {
            return shortest;
        }
        BigDecimal exact = new BigDecimal(shortest).stripTrailingZeros();
        return exact.setScale(Math.max(exact.scale(), leastPlaces)).toPlainString();
    }

    /** The digits after a valid number's point, or -1 if it has an exponent or is too long for a column of numbers. */
    static int placesOf(byte[] number, int from, int to) {
        int places = to - from > MAX_NUMBER_BYTES ? -1 : 0;
        for (int at = from; at < to && places >= 0; at++) {
            places = number[at] == '.' ? to - at - 1 : number[at] > '9' ? -1 : places;
        }
        return places;
    }
}
