package dev.basalt.columnar.encoding;

import java.util.Objects;

/**
 * Codes that are safe to hand to other code. {@link StringDictionary#entries} checks all that {@link #decode} gives, but
 * malformed bytes can make {@link #get} give something else.
 */
record CheckedCodes(LongValues codes, int size) implements LongValues {
    @Override
    public long get(int row) {
        return Objects.checkIndex(codes.get(row), size);
    }

    @Override
    public void decode(int vector, long[] out, long[] scratch) {
        codes.decode(vector, out, scratch);
    }
}
