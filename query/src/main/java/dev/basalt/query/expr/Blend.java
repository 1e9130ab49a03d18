package dev.basalt.query.expr;

import static dev.basalt.scan.ColumnBatch.CAPACITY;

import dev.basalt.model.ColumnType;
import dev.basalt.scan.ByteStrings;
import dev.basalt.scan.ColumnVector;
import org.jspecify.annotations.Nullable;

/** Takes each row from one of two vectors of the same type. Two coded vectors give a coded one. */
final class Blend {
    private final ColumnVector out;
    private long[] spare = {};
    private @Nullable Merged merged;

    Blend(ColumnType type) {
        out = new ColumnVector(type);
    }

    /** Room for a caller that has to make its own flags. */
    long[] spareFlags() {
        if (spare.length == 0) {
            spare = new long[CAPACITY];
        }
        return spare;
    }

    /** The first vector's row where the flag is 1, and the second's where it is 0. */
    ColumnVector of(long[] flags, ColumnVector first, ColumnVector second, int size) {
        out.clear();
        for (int word = 0; word < Nulls.WORDS; word++) {
            long differing = first.nulls()[word] ^ second.nulls()[word];
            out.nulls()[word] = second.nulls()[word] ^ (differing == 0 ? 0 : differing & Nulls.pack(flags, word));
        }
        if (out.type().isStoredAsLong()) {
            select(flags, first.longs(), second.longs(), out.longs(), size);
        } else if (first.isCoded() && second.isCoded()) {
            selectCodes(flags, first, second, size);
        } else {
            copyStrings(flags, first, second, size);
        }
        return out;
    }

    private static void select(long[] flags, long[] a, long[] b, long[] out, int size) {
        for (int row = 0; row < size; row++) {
            out[row] = b[row] ^ ((a[row] ^ b[row]) & (0 - flags[row]));
        }
    }

    private record Merged(ByteStrings first, ByteStrings second, Dictionary both) {}

    private void selectCodes(long[] flags, ColumnVector first, ColumnVector second, int size) {
        if (merged == null || merged.first != first.strings() || merged.second != second.strings()) {
            merged = new Merged(first.strings(), second.strings(), Dictionary.of(first.strings(), second.strings()));
        }
        out.useDictionary(merged.both.strings());
        long[] codes = out.longs();
        long[] a = first.longs();
        long[] b = second.longs();
        int skip = first.strings().count();
        for (int row = 0; row < size; row++) {
            codes[row] = (b[row] + skip) ^ ((a[row] ^ (b[row] + skip)) & (0 - flags[row]));
        }
        out.fillNulls(codes, 0);
        if (merged.both.codes().length > 0) {
            Dictionary.lookUp(merged.both.codes(), codes, size);
        }
    }

    private void copyStrings(long[] flags, ColumnVector first, ColumnVector second, int size) {

        for (int row = 0; row < size; row++) {
            if (!out.isNull(row)) {
                out.longs()[row] = Call.copyString(flags[row] == 1 ? first : second, row, out.strings());
            }
        }
    }
}
