package dev.basalt.query.group;

import dev.basalt.query.rows.QueryMemory;
import java.util.Arrays;

/** Tuples of longs, numbered from 0 and kept by column. */
final class Tuples {
    private final QueryMemory memory;
    private long[][] columns;
    private int count;
    private long capacity;

    Tuples(int width, QueryMemory memory) {
        this.memory = memory;
        this.columns = new long[width][0];
    }

    int count() {
        return count;
    }

    long[][] columns() {
        return columns;
    }

    /** Gives every tuple one more column, which holds 0. */
    void widen() {
        columns = Arrays.copyOf(columns, columns.length + 1);
        columns[columns.length - 1] = memory.resize(new long[0], capacity);
    }

    /** Copies one tuple of a batch, and returns its number. */
    int add(long[][] batch, int row) {
        if (count == capacity) {
            capacity = Math.max(Long.SIZE, 2 * capacity);
            Arrays.setAll(columns, i -> memory.resize(columns[i], capacity));
        }
        for (int i = 0; i < columns.length; i++) {
            columns[i][count] = batch[i][row];
        }
        return count++;
    }
}
