package dev.basalt.query.expr;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.basalt.core.row.Cells;
import dev.basalt.core.row.Decimals;
import dev.basalt.core.row.FieldReader;
import dev.basalt.core.row.Values;
import dev.basalt.model.ColumnType;
import dev.basalt.model.Limits;
import dev.basalt.scan.ByteStrings;
import dev.basalt.scan.ColumnVector;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** One row of a {@link RowFunction}: its operands, by their places, and the place for its result. */
public final class Call {
    private final ColumnVector[] operands;
    private final ColumnVector out;
    private final Cells found = new Cells(1);
    private int row;

    Call(ColumnVector[] operands, ColumnVector out) {
        this.operands = operands;
        this.out = out;
    }

    void moveTo(int next) {
        row = next;
    }

    public int count() {
        return operands.length;
    }

    public @Nullable Object get(int operand) {
        return operands[operand].get(row);
    }

    boolean isNull(int operand) {
        return operands[operand].isNull(row);
    }

    Object value(int operand) {
        return requireNonNull(get(operand));
    }

    long number(int operand) {
        return operands[operand].getLong(row);
    }

    double real(int operand) {
        return operands[operand].getDouble(row);
    }

    /** For any exact number. */
    BigDecimal decimal(int operand) {
        ColumnType type = operands[operand].type();
        return type.isStoredAsLong() ? BigDecimal.valueOf(number(operand), type.scale()) : (BigDecimal) value(operand);
    }

    String text(int operand) {
        return new String(array(operand), start(operand), length(operand), UTF_8);
    }

    byte[] array(int operand) {
        return operands[operand].strings().array();
    }

    int start(int operand) {
        return operands[operand].strings().offset((int) number(operand));
    }

    int length(int operand) {
        return operands[operand].strings().length((int) number(operand));
    }

    int end(int operand) {
        return start(operand) + length(operand);
    }

    /** Makes an operand the first row of another vector. */
    void lend(int operand, ColumnVector to) {
        to.borrow(operands[operand].strings());
        to.longs()[0] = number(operand);
    }

    /** Gives null, or a value of the result's Java class. */
    public void giveValue(@Nullable Object value) {
        if (value == null) {
            out.setNull(row);
        } else if (out.type().isStoredAsLong()) {
            give(Types.toLong(out.type(), value));
        } else {
            byte[] bytes = Types.toBytes(out.type(), value instanceof BigDecimal n ? DecimalMath.bounded(n) : value);
            give(bytes, 0, bytes.length);
        }
    }

    void give(long stored) {
        out.longs()[row] = stored;
    }

    void give(boolean value) {
        give(value ? 1 : 0);
    }

    void giveReal(double value) {
        give(Values.sortable(value));
    }

    void giveDecimal(long unscaled, int scale) {
        give(Decimals.encode(unscaled, scale, out.strings()));
    }

    void giveQuotient(long unscaled, int scale, long divisor) {
        give(Decimals.divide(unscaled, scale, divisor, out.strings()));
    }

    void give(byte[] bytes, int from, int to) {
        int at = reserve(to - from);
        System.arraycopy(bytes, from, result(), at, to - from);
    }

    /** Gives what a reader finds in an operand. */
    void giveField(FieldReader reader, int operand) {
        reader.read(array(operand), start(operand), length(operand), found, 0);
        out.set(row, found, 0);
    }

    /** Gives a string for the caller to fill, and returns where it starts in {@link #result()}. */
    int reserve(long length) {
        ByteStrings strings = out.strings();
        checkSize(strings.offset(strings.count()) + length);
        int index = strings.extend((int) length);
        give(index);
        return strings.offset(index);
    }

    byte[] result() {
        return out.strings().array();
    }

    /** Adds a row's string to others, and returns its index there. */
    static int copyString(ColumnVector from, int row, ByteStrings to) {
        ByteStrings strings = from.strings();
        int index = (int) from.getLong(row);
        checkSize((long) to.offset(to.count()) + strings.length(index));
        return to.add(strings.array(), strings.offset(index), strings.length(index));
    }

    /** The limit is on a whole batch, because a thousand values that are each just within it would not fit in memory. */
    static void checkSize(long bytes) {
        Limits.check(bytes, Limits.VALUE_BYTES, "bytes of computed text");
    }
}
