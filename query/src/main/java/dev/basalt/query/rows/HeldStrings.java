package dev.basalt.query.rows;

import dev.basalt.core.row.Decimals;
import dev.basalt.model.ColumnType;
import dev.basalt.model.Limits;
import dev.basalt.scan.ByteStrings;

/** Byte strings that a query keeps, charged to its memory. */
public final class HeldStrings {
    private static final int MAX_BYTES = 1 << 30;
    private static final int LEAST_CHARGE = 1 << 10;

    private final ByteStrings strings = new ByteStrings();
    private final QueryMemory memory;
    private long used;
    private long covered;

    public HeldStrings(QueryMemory memory) {
        this.memory = memory;
    }

    public ByteStrings strings() {
        return strings;
    }

    /** Copies one string, and returns its index here. */
    public int add(ByteStrings source, int index) {
        return add(source.array(), source.offset(index), source.length(index));
    }

    public int add(byte[] array, int offset, int length) {
        used += length + Integer.BYTES;
        if (used > covered) {
            Limits.check(used, MAX_BYTES, "bytes that a query holds of one column");
            long more = used - covered + Math.max(LEAST_CHARGE, used / 8);
            // The arrays behind the strings double as they grow.
            memory.reserve(2 * more);
            covered += more;
        }
        return strings.add(array, offset, length);
    }

    /** How many of a string's bytes decide its order and equality: a decimal's scale does not. */
    public static int significantLength(ColumnType type, int length) {
        return type.kind() == ColumnType.Kind.DECIMAL ? Decimals.valueLength(length) : length;
    }
}
