package dev.basalt.query;

import dev.basalt.scan.ColumnBatch;
import dev.basalt.scan.ColumnVector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Gives each row the id of its group, counting from 0. A hash table holds the groups, and a {@link CodeIndex} spares most
 * rows the look-up.
 *
 * <pre>
 * tuple   a key for each column, 0 for a null | a bit for each column, set for a null, in whole words
 * </pre>
 */
final class Grouper {
    private final KeyColumn[] columns;
    private final int width;
    private final TupleIds tuples;
    private final CodeIndex index;
    private final int[] groups = new int[ColumnBatch.CAPACITY];
    private long[] scratch;

    Grouper(List<Input> inputs) {
        columns = inputs.stream().map(KeyColumn::new).toArray(KeyColumn[]::new);
        width = columns.length + Math.ceilDiv(columns.length, Long.SIZE);
        tuples = new TupleIds(width);
        index = new CodeIndex(inputs, this::groupOf);
        scratch = new long[width];
    }

    int count() {
        return tuples.count();
    }

    /** Each row's group, lent until the next call. */
    int[] assign(ColumnBatch batch) {
        if (!index.assign(batch, groups)) {
            writeTuples(batch, 0, batch.size());
            tuples.idsOf(scratch, batch.size(), groups);
        }
        return groups;
    }

    private int groupOf(ColumnBatch batch, int row) {
        writeTuples(batch, row, 1);
        return tuples.idOf(scratch);
    }

    private void writeTuples(ColumnBatch batch, int firstRow, int rows) {
        if (scratch.length < rows * width) {
            scratch = new long[ColumnBatch.CAPACITY * width];
        }
        Arrays.fill(scratch, 0, rows * width, 0);
        for (int column = 0; column < columns.length; column++) {
            KeyColumn keys = columns[column];
            ColumnVector vector = keys.of(batch);
            for (int i = 0; i < rows; i++) {
                if (vector.isNull(firstRow + i)) {
                    scratch[i * width + nullWord(column)] |= 1L << column;
                } else {
                    scratch[i * width + column] = keys.key(vector, firstRow + i);
                }
            }
        }
    }

    private int nullWord(int column) {
        return columns.length + column / Long.SIZE;
    }

    private boolean isNull(int group, int column) {
        return (tuples.word(group, nullWord(column)) & (1L << column)) != 0;
    }

    /** Adds another thread's groups, and returns the id that each of them has here. */
    int[] merge(Grouper other) {
        int[] ids = new int[other.count()];
        for (int group = 0; group < ids.length; group++) {
            for (int i = 0; i < width; i++) {
                long word = other.tuples.word(group, i);
                boolean isKey = i < columns.length && !other.isNull(group, i);
                scratch[i] = isKey ? columns[i].translate(other.columns[i], word) : word;
            }
            ids[group] = tuples.idOf(scratch);
        }
        return ids;
    }

    /** For each group column, a group's Java value. */
    List<IntFunction<@Nullable Object>> outputs() {
        List<IntFunction<@Nullable Object>> outputs = new ArrayList<>();
        for (int i = 0; i < columns.length; i++) {
            int column = i;
            outputs.add(group -> isNull(group, column) ? null : columns[column].value(tuples.word(group, column)));
        }
        return outputs;
    }

    /** The groups in the order of their values, nulls last. */
    int[] sorted() {
        int[] order = IntStream.range(0, count()).toArray();
        for (int column = columns.length - 1; column >= 0; column--) {
            order = sortedBy(column, order);
        }
        return order;
    }

    /** A counting sort, which keeps the order of groups that are equal in this column. */
    private int[] sortedBy(int column, int[] order) {
        int[] valued =
                Arrays.stream(order).filter(group -> !isNull(group, column)).toArray();
        int[] ranks = columns[column].ranks(Arrays.stream(valued)
                .mapToLong(group -> tuples.word(group, column))
                .toArray());
        int[] starts = new int[valued.length + 1];
        for (int rank : ranks) {
            starts[rank + 1]++;
        }
        for (int rank = 1; rank < starts.length; rank++) {
            starts[rank] += starts[rank - 1];
        }
        int[] sorted = new int[order.length];
        for (int i = 0; i < valued.length; i++) {
            sorted[starts[ranks[i]]++] = valued[i];
        }
        int end = valued.length;
        for (int group : order) {
            if (isNull(group, column)) {
                sorted[end++] = group;
            }
        }
        return sorted;
    }
}
