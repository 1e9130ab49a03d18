package dev.basalt.query;

import static java.util.Objects.requireNonNull;

import dev.basalt.core.row.Values;
import dev.basalt.scan.ByteStrings;
import dev.basalt.scan.ColumnBatch;
import dev.basalt.scan.ColumnVector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Turns a group column's values into keys: longs that are equal when the values are, for as long as the query runs. */
final class KeyColumn {
    private static final long ZERO = Values.sortable(0.0);
    private static final long NEGATIVE_ZERO = Values.sortable(-0.0);

    private final Input input;
    private final boolean floating;
    private final @Nullable StringIds strings;
    private @Nullable ByteStrings dictionary;
    /** For each code of the dictionary, its key plus one, or 0 until a row needs it. */
    private int[] keyOfCode = {};

    KeyColumn(Input input) {
        this.input = input;
        this.floating = input.type().isFloating();
        this.strings = input.type().isStoredAsLong() ? null : new StringIds(input.type());
    }

    ColumnVector of(ColumnBatch batch) {
        return input.of(batch);
    }

    /** For a row that is not null. */
    long key(ColumnVector vector, int row) {
        long stored = vector.getLong(row);
        if (strings == null) {
            return floating && stored == NEGATIVE_ZERO ? ZERO : stored;
        }
        int index = (int) stored;
        if (!vector.isCoded()) {
            return strings.idOf(vector.strings(), index);
        }
        if (vector.strings() != dictionary) {
            dictionary = vector.strings();
            keyOfCode = new int[dictionary.count()];
        }
        if (keyOfCode[index] == 0) {
            keyOfCode[index] = strings.idOf(vector.strings(), index) + 1;
        }
        return keyOfCode[index] - 1L;
    }

    /** The key here of what has {@code key} in another thread's column. */
    long translate(KeyColumn other, long key) {
        return strings == null ? key : strings.idOf(requireNonNull(other.strings), (int) key);
    }

    Object value(long key) {
        return strings == null ? Values.fromLong(input.type(), key) : strings.value((int) key);
    }

    /** For each of the keys, a number below their count that sorts as its value does. They include every key given out. */
    int[] ranks(long[] keys) {
        int[] ranks = new int[keys.length];
        if (strings != null) {
            int[] rankOfKey = strings.ranks();
            Arrays.setAll(ranks, i -> rankOfKey[(int) keys[i]]);
        } else {
            long[] sorted = keys.clone();
            Arrays.sort(sorted);
            // Equal keys take the same path through the search, so they find the same place.
            Arrays.setAll(ranks, i -> Arrays.binarySearch(sorted, keys[i]));
        }
        return ranks;
    }
}
