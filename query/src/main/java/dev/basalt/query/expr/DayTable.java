package dev.basalt.query.expr;

import java.util.function.LongUnaryOperator;

/** Remembers a function of the day, as a calendar is slow to work out and a column has few days. It works in place. */
final class DayTable implements Unary.Kernel {
    /** Eleven years. */
    private static final int SLOTS = 4096;

    private final LongUnaryOperator function;
    /** Each slot's day and then its result. The days are inverted, so that an empty slot holds day -1. */
    private long[] slots = {};

    DayTable(LongUnaryOperator function) {
        this.function = function;
    }

    @Override
    public void apply(long[] in, long[] nulls, long[] out, int size) {
        if (slots.length == 0 && size < Long.SIZE) {
            for (int row = 0; row < size; row++) {
                out[row] = Nulls.has(nulls, row) ? 0 : function.applyAsLong(in[row]);
            }
            return;
        } else if (slots.length == 0) {
            slots = new long[2 * SLOTS];
            slots[2 * SLOTS - 1] = function.applyAsLong(-1);
        }
        long[] table = slots;
        for (int row = 0; row < size; row++) {
            long day = in[row];
            int slot = 2 * ((int) day & (SLOTS - 1));
            if (table[slot] != ~day && !Nulls.has(nulls, row)) {
                table[slot + 1] = function.applyAsLong(day);
                table[slot] = ~day;
            }
            out[row] = table[slot + 1];
        }
    }
}
