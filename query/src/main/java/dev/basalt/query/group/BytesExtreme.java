package dev.basalt.query.group;

import static java.util.Objects.requireNonNull;

import dev.basalt.core.io.ByteWriter;
import dev.basalt.query.rows.QueryMemory;
import dev.basalt.scan.ByteStrings;
import dev.basalt.scan.ColumnBatch;
import dev.basalt.scan.ColumnVector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Min or max of a column that is stored as bytes. Within one dictionary, codes are compared in place of strings. */
final class BytesExtreme implements Extreme {
    private static final int WRITER_BYTES = 48;

    private final Input input;
    private final QueryMemory memory;
    private final boolean greatest;
    private @Nullable ByteWriter[] best = {};
    /** For each group, its best code so far in the dictionary that it last met, with that dictionary's number above. */
    private long[] bestRanks = {};

    private @Nullable ByteStrings dictionary;
    private long dictionaryNumber;

    BytesExtreme(Input input, boolean greatest, QueryMemory memory) {
        this.memory = memory;
        this.input = input;
        this.greatest = greatest;
    }

    @Override
    public void grow(int capacity) {
        memory.reserve((long) WRITER_BYTES * (capacity - best.length));
        best = Arrays.copyOf(best, capacity);
        bestRanks = memory.resize(bestRanks, capacity);
    }

    @Override
    public void add(ColumnBatch batch, Groups groups) {
        int[] ids = groups.ids();
        ColumnVector vector = input.of(batch);
        ByteStrings strings = vector.strings();
        boolean coded = vector.isCoded();
        if (coded && strings != dictionary) {
            dictionary = strings;
            dictionaryNumber++;
        }
        for (int row = 0; row < batch.size(); row++) {
            int group = ids[row];
            int index = (int) vector.getLong(row);
            if (!vector.isNull(row) && (!coded || isBestCode(group, index))) {
                offer(group, strings.array(), strings.offset(index), strings.length(index));
            }
        }
    }

    private boolean isBestCode(int group, int code) {
        long rank = (dictionaryNumber << 32) + (greatest ? code : -code);
        if (rank <= bestRanks[group]) {
            return false;
        }
        bestRanks[group] = rank;
        return true;
    }

    private void offer(int group, byte[] bytes, int offset, int length) {
        ByteWriter held = best[group];
        if (held == null) {
            memory.reserve(length);
            best[group] = new ByteWriter(length).raw(bytes, offset, length);
            return;
        }
        int order = Arrays.compareUnsigned(bytes, offset, offset + length, held.array(), 0, held.length());
        if (greatest ? order > 0 : order < 0) {
            if (length > held.array().length) {
                memory.reserve(2L * length - held.array().length);
            }
            held.clear();
            held.raw(bytes, offset, length);
        }
    }

    @Override
    public void merge(Accumulator other, Moves moves) {
        for (int i = 0; i < moves.count; i++) {
            ByteWriter theirs = ((BytesExtreme) other).best[moves.from[i]];
            if (theirs != null) {
                offer(moves.to[i], theirs.array(), 0, theirs.length());
            }
        }
    }

    @Override
    public long get(int group, ByteStrings strings) {
        ByteWriter held = requireNonNull(best[group]);
        return strings.add(held.array(), 0, held.length());
    }
}
