package dev.basalt.query.group;

import dev.basalt.core.row.Decimals;
import dev.basalt.query.rows.QueryMemory;
import dev.basalt.scan.ByteStrings;
import dev.basalt.scan.ColumnBatch;
import dev.basalt.scan.ColumnVector;
import java.math.BigDecimal;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Sums the decimals that are stored as bytes. A group's total has the largest scale of its values. Values of up to 18
 * digits at that scale are summed as longs, and only longer ones as objects.
 */
final class DecimalSum implements Sum {
    /** A scale, a reference, and the object behind it. */
    private static final int GROUP_BYTES = 64;

    private final Input input;
    private final QueryMemory memory;
    private final Totals totals;
    private byte[] scales = {};
    private @Nullable BigDecimal[] rests = {};

    DecimalSum(Input input, QueryMemory memory) {
        this.memory = memory;
        this.totals = new Totals(memory);
        this.input = input;
    }

    @Override
    public void grow(int capacity) {
        memory.reserve((long) GROUP_BYTES * (capacity - scales.length));
        totals.grow(capacity);
        scales = Arrays.copyOf(scales, capacity);
        rests = Arrays.copyOf(rests, capacity);
    }

    @Override
    public void add(ColumnBatch batch, Groups groups) {
        int[] ids = groups.ids();
        ColumnVector vector = input.of(batch);
        ByteStrings strings = vector.strings();
        for (int row = 0; row < batch.size(); row++) {
            if (!vector.isNull(row)) {
                int index = (int) vector.getLong(row);
                add(ids[row], strings.array(), strings.offset(index), strings.length(index));
            }
        }
    }

    private void add(int group, byte[] bytes, int offset, int length) {
        byte scale = bytes[offset + Decimals.valueLength(length)];
        if (scale > scales[group]) {
            if (!totals.fitsLong(group) || totals.asLong(group) != 0) {
                rests[group] = exact(group);
                totals.clear(group);
            }
            scales[group] = scale;
        }
        long unscaled = Decimals.unscaled(bytes, offset, length, scales[group]);
        if (unscaled != Decimals.TOO_LONG) {
            totals.add(group, unscaled);
        } else {
            rests[group] = plusRest(group, Decimals.decode(bytes, offset, length));
        }
    }

    @Override
    public void merge(Accumulator other, Moves moves) {
        DecimalSum that = (DecimalSum) other;
        for (int i = 0; i < moves.count; i++) {
            rests[moves.to[i]] = plusRest(moves.to[i], that.exact(moves.from[i]));
        }
    }

    private BigDecimal plusRest(int group, BigDecimal value) {
        BigDecimal rest = rests[group];
        return rest == null ? value : rest.add(value);
    }

    private BigDecimal exact(int group) {
        return plusRest(group, totals.asDecimal(group, scales[group]));
    }

    @Override
    public long total(int group, ByteStrings strings) {
        return rests[group] == null
                ? totals.encode(group, scales[group], strings)
                : Totals.encode(exact(group), strings);
    }

    @Override
    public long mean(int group, long count, ByteStrings strings) {
        return rests[group] == null
                ? totals.encodeMean(group, scales[group], count, strings)
                : Totals.encode(Decimals.divide(exact(group), BigDecimal.valueOf(count)), strings);
    }
}
