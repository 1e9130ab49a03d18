package dev.basalt.query.group;

import static java.util.Objects.requireNonNull;

import dev.basalt.core.row.Values;
import dev.basalt.model.ColumnType;
import dev.basalt.query.rows.QueryMemory;
import dev.basalt.scan.BatchCursor;
import dev.basalt.scan.ColumnBatch;
import dev.basalt.scan.ColumnVector;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Numbers the distinct keys of rows from 0, for grouping and for joins. Nulls are equal to each other. */
public final class Grouper {
    /** The group of a row whose key a {@link #finder} does not know. */
    public static final int NO_GROUP = IdTable.ABSENT;

    private final KeyColumn[] columns;
    private final TupleIds tuples;

    /** With one key of strings, a string's id is its group, and there are no tuples. */
    private final @Nullable StringIds onlyStrings;

    private final boolean adds;
    private final int[] places;
    private final List<Input> inputs;
    private final @Nullable StringKeys[] stringKeys;
    private final ColumnVector[] vectors;
    private final ColumnBatch keys;
    private final Runs runs;
    private final Groups groups = new Groups();
    private final int[] runIds = new int[ColumnBatch.CAPACITY];
    private final long[][] buffers;
    private long[] scratch = {};

    /** The keys are the columns at {@code places} among those of {@code types}. A {@link #finder} needs {@code finds}. */
    public Grouper(List<ColumnType> types, List<Integer> places, boolean finds, QueryMemory memory) {
        this(
                types,
                places,
                places.stream().map(at -> new KeyColumn(types.get(at), memory)).toArray(KeyColumn[]::new),
                new TupleIds(places.size(), finds, memory),
                true);
    }

    private Grouper(List<ColumnType> types, List<Integer> places, KeyColumn[] columns, TupleIds tuples, boolean adds) {
        this.columns = columns;
        this.tuples = tuples;
        this.onlyStrings = columns.length == 1 ? columns[0].strings : null;
        this.adds = adds;
        this.places = places.stream().mapToInt(Integer::intValue).toArray();
        this.inputs = IntStream.range(0, columns.length)
                .mapToObj(i -> new Input(i, types.get(places.get(i))))
                .toList();
        this.stringKeys = new StringKeys[columns.length];
        for (int i = 0; i < columns.length; i++) {
            StringIds strings = columns[i].strings;
            stringKeys[i] = strings == null ? null : new StringKeys(inputs.get(i), strings, adds);
        }
        this.vectors = new ColumnVector[columns.length];
        this.keys = new ColumnBatch(vectors);
        this.runs = new Runs(inputs);
        this.buffers = new long[2 * columns.length][0];
    }

    /** One thread's way to look up other rows' keys, once no more are added here. It adds none itself. */
    public Grouper finder(List<ColumnType> types, List<Integer> places) {
        return new Grouper(types, places, columns, tuples, false);
    }

    public int count() {
        return onlyStrings != null ? onlyStrings.count() : tuples.tuples.count();
    }

    /** Each row's group, lent until the next call. */
    public Groups assign(ColumnBatch batch) {
        for (int i = 0; i < places.length; i++) {
            vectors[i] = batch.column(places[i]);
        }
        keys.setSize(batch.size());
        ColumnBatch heads = runs.heads(keys);
        if (heads == null) {
            idsOf(keys, groups.setEachRow());
        } else {
            idsOf(heads, runIds);
            groups.setRuns(runs.ends(), runIds, heads.size());
        }
        return groups;
    }

    /** For a batch of nothing but the keys. */
    void idsOf(ColumnBatch batch, int[] ids) {
        if (onlyStrings != null) {
            requireNonNull(stringKeys[0]).idsOf(batch, ids);
            return;
        }
        if (adds) {
            noteNulls(batch);
        }
        long[][] words = new long[tuples.tuples.columns().length][];
        for (int i = 0; i < columns.length; i++) {
            words[i] = words(batch, i, ids);
            if (columns[i].flag != KeyColumn.NO_FLAG) {
                words[columns[i].flag] = flags(batch.column(i), batch.size(), buffer(columns[i].flag));
            }
        }
        if (scratch.length < batch.size()) {
            scratch = new long[ColumnBatch.CAPACITY];
        }
        if (adds) {
            tuples.add(words, batch.size(), scratch, ids);
            return;
        }
        tuples.find(words, batch.size(), scratch, ids);
        for (int i = 0; i < columns.length; i++) {
            if (columns[i].strings == null && columns[i].flag == KeyColumn.NO_FLAG) {
                dropNulls(batch.column(i), ids);
            }
        }
    }

    /** Takes the rows that are null in a vector out of their groups. */
    public static void dropNulls(ColumnVector vector, int[] ids) {
        long[] nulls = vector.nulls();
        for (int word = 0; word < nulls.length; word++) {
            for (long bits = nulls[word]; bits != 0; bits &= bits - 1) {
                ids[word * Long.SIZE + Long.numberOfTrailingZeros(bits)] = NO_GROUP;
            }
        }
    }

    private void noteNulls(ColumnBatch batch) {
        for (int i = 0; i < columns.length; i++) {
            KeyColumn column = columns[i];
            if (column.strings == null
                    && column.flag == KeyColumn.NO_FLAG
                    && batch.column(i).hasNulls()) {
                int first = inputs.get(i).firstValue(batch);
                long known = count() > 0 ? tuples.tuples.columns()[i][0] : 0;
                column.filler = first < batch.size() ? batch.column(i).getLong(first) : known;
                column.flag = tuples.tuples.columns().length;
                tuples.widen();
            }
        }
    }

    private long[] words(ColumnBatch batch, int column, int[] spare) {
        StringKeys strings = stringKeys[column];
        Input input = inputs.get(column);
        if (strings != null) {
            strings.idsOf(batch, spare);
            return widen(spare, batch.size(), buffer(column));
        }
        long[] values = input.filled(batch, columns[column].filler);
        return input.type().isFloating() ? withOneZero(values, batch.size(), buffer(column)) : values;
    }

    private long[] buffer(int column) {
        if (buffers[column].length == 0) {
            buffers[column] = new long[ColumnBatch.CAPACITY];
        }
        return buffers[column];
    }

    static long[] widen(int[] ids, int size, long[] out) {
        for (int row = 0; row < size; row++) {
            out[row] = ids[row];
        }
        return out;
    }

    private static long[] withOneZero(long[] values, int size, long[] out) {
        for (int row = 0; row < size; row++) {
            out[row] = Values.withOneZero(values[row]);
        }
        return out;
    }

    private static long[] flags(ColumnVector vector, int size, long[] out) {
        long[] nulls = vector.nulls();
        for (int row = 0; row < size; row++) {
            out[row] = (nulls[row >> 6] >>> row) & 1;
        }
        return out;
    }

    /** Puts the keys of some groups in the first columns of {@code out}. Any thread may call once all are added. */
    void readKeys(int first, int count, ColumnBatch out) {
        out.setSize(count);
        for (int i = 0; i < columns.length; i++) {
            KeyColumn column = columns[i];
            ColumnVector vector = out.column(i);
            vector.clear();
            if (onlyStrings != null) {
                Arrays.setAll(vector.longs(), row -> first + row);
            } else {
                System.arraycopy(tuples.tuples.columns()[i], first, vector.longs(), 0, count);
            }
            if (column.strings != null) {
                column.strings.resolve(vector, count);
            }
            for (int row = 0; column.flag != KeyColumn.NO_FLAG && row < count; row++) {
                if (tuples.tuples.columns()[column.flag][first + row] != 0) {
                    vector.setNull(row);
                }
            }
        }
    }

    ColumnBatch newKeyBatch() {
        return ColumnBatch.of(inputs.stream().map(Input::type).toList());
    }

    /** The keys of every group in turn, in a batch that the caller may change. */
    BatchCursor keys() {
        ColumnBatch batch = newKeyBatch();
        int[] done = {0};
        return () -> {
            readKeys(done[0], Math.min(ColumnBatch.CAPACITY, count() - done[0]), batch);
            done[0] += batch.size();
            return batch.size() == 0 ? null : batch;
        };
    }

    /** Gives back what is needed only to look keys up. Nothing is added or found afterwards. */
    void dropIndex() {
        tuples.dropIndex();
    }
}
