package dev.basalt.columnar;

import dev.basalt.columnar.encoding.ScaledLongs;

/**
 * The statistics of a vector or a chunk. The bounds cover the rows that are not null, and mean nothing if there is none.
 * For byte strings they are {@link StringHeads}.
 */
record Zone(long min, long max, int nulls, int rows) {
    static Zone allNull(int rows) {
        return new Zone(Long.MAX_VALUE, Long.MIN_VALUE, rows, rows);
    }

    boolean isAllNull() {
        return nulls == rows;
    }

    /** For longs that are read as doubles, after division by a power of ten. */
    Zone asDoubles(int scale) {
        return isAllNull()
                ? this
                : new Zone(ScaledLongs.scaled(min, scale), ScaledLongs.scaled(max, scale), nulls, rows);
    }
}
