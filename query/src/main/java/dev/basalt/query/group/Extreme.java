package dev.basalt.query.group;

import dev.basalt.query.rows.QueryMemory;
import dev.basalt.scan.ByteStrings;

/** The least or the greatest value. Stored forms sort as their values do, so nothing is decoded. */
interface Extreme extends Accumulator {
    static Extreme of(Input input, boolean greatest, QueryMemory memory) {
        return input.type().isStoredAsLong()
                ? new LongExtreme(input, greatest, memory)
                : new BytesExtreme(input, greatest, memory);
    }

    /** The stored form, for a group that has a value. A string is added to {@code strings}. */
    long get(int group, ByteStrings strings);
}
