package dev.basalt.query;

import dev.basalt.core.Keys;
import dev.basalt.core.row.Decimals;
import dev.basalt.core.row.Values;
import dev.basalt.model.ColumnType;
import dev.basalt.model.Limits;
import dev.basalt.scan.ByteStrings;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Numbers the distinct values of a column that is stored as bytes. */
final class StringIds extends IdTable {
    private static final int MAX_BYTES = 1 << 30;

    private final ColumnType type;
    private final boolean decimal;
    private final ByteStrings values = new ByteStrings();
    private byte[] sought = {};
    private int soughtFrom;
    private int soughtTo;

    StringIds(ColumnType type) {
        this.type = type;
        this.decimal = type.kind() == ColumnType.Kind.DECIMAL;
    }

    int idOf(ByteStrings strings, int index) {
        sought = strings.array();
        soughtFrom = strings.offset(index);
        soughtTo = soughtFrom + valueLength(strings, index);
        long hash = mix(seed, soughtTo - soughtFrom);
        for (int at = soughtFrom; at < soughtTo; at += Long.BYTES) {
            hash = mix(hash, Keys.head(sought, at, soughtTo));
        }
        int id = findOrAdd(hash);
        if (id == values.count()) {
            Limits.check(
                    (long) values.offset(id) + strings.length(index),
                    MAX_BYTES,
                    "bytes in a group column's distinct values");
            values.add(sought, soughtFrom, strings.length(index));
        } else if (decimal) {
            // The largest scale stands for all spellings, whichever came first.
            int scaleAt = values.offset(id) + valueLength(values, id);
            values.array()[scaleAt] = (byte) Math.max(values.array()[scaleAt], sought[soughtTo]);
        }
        return id;
    }

    /** The id here of what has {@code id} in another table. */
    int idOf(StringIds other, int id) {
        return idOf(other.values, id);
    }

    private int valueLength(ByteStrings strings, int index) {
        return decimal ? Decimals.valueLength(strings.length(index)) : strings.length(index);
    }

    @Override
    boolean isSought(int id) {
        int from = values.offset(id);
        return Arrays.equals(values.array(), from, from + valueLength(values, id), sought, soughtFrom, soughtTo);
    }

    Object value(int id) {
        return Values.fromBytes(type, values.array(), values.offset(id), values.length(id));
    }

    /** For each id, how many of the values are less than its own. */
    int[] ranks() {
        Integer[] sorted = IntStream.range(0, count()).boxed().toArray(Integer[]::new);
        Arrays.sort(sorted, this::compare);
        int[] ranks = new int[sorted.length];
        for (int rank = 0; rank < sorted.length; rank++) {
            ranks[sorted[rank]] = rank;
        }
        return ranks;
    }

    private int compare(int a, int b) {
        byte[] bytes = values.array();
        return Arrays.compareUnsigned(
                bytes, values.offset(a), values.offset(a + 1), bytes, values.offset(b), values.offset(b + 1));
    }
}
