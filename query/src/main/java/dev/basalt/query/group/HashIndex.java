package dev.basalt.query.group;

import dev.basalt.query.rows.QueryMemory;
import java.util.Arrays;

/** Finds tuples by hash, a batch at a time: each step is a loop of its own, so that its cache misses overlap. */
final class HashIndex extends IdTable<long[][]> {
    private final Tuples tuples;
    private final QueryMemory memory;

    /** The index has the tuples that there are, and room for a batch more. */
    HashIndex(Tuples tuples, int room, QueryMemory part) {
        super(part);
        this.tuples = tuples;
        this.memory = part;
        makeRoomFor((long) tuples.count() + room);
        long[] hashes = new long[tuples.count()];
        hash(tuples.columns(), hashes.length, hashes);
        for (int id = 0; id < hashes.length; id++) {
            idOf((int) hashes[id], tuples.columns(), id, id);
        }
    }

    /** With {@code add}, for which there must be room, new tuples get new ids. */
    void idsOf(long[][] batch, int size, boolean add, long[] hashes, int[] ids) {
        hash(batch, size, hashes);
        guess(hashes, size, ids);
        // An empty slot proves a tuple absent only while none is added.
        int doubted = add ? ABSENT : ABSENT - 1;
        for (int i = 0; i < batch.length && tuples.count() > 0; i++) {
            doubt(tuples.columns()[i], batch[i], size, doubted, ids);
        }
        for (int row = 0; row < size; row++) {
            if (ids[row] == doubted) {
                ids[row] = idOf((int) hashes[row], batch, row, add ? tuples.count() : ABSENT);
                if (ids[row] == tuples.count()) {
                    tuples.add(batch, row);
                }
            }
        }
    }

    /** Marks the guesses that are wrong in one column. */
    private static void doubt(long[] known, long[] sought, int size, int doubted, int[] ids) {
        for (int row = 0; row < size; row++) {
            int id = ids[row];
            int guessed = ~(id >> 31);
            long difference = known[id & guessed] ^ sought[row];
            int wrong = (int) ((difference | -difference) >> 63) & guessed;
            ids[row] = (id & ~wrong) | (doubted & wrong);
        }
    }

    private void hash(long[][] batch, int size, long[] hashes) {
        Arrays.fill(hashes, 0, size, seed);
        for (long[] column : batch) {
            for (int row = 0; row < size; row++) {
                hashes[row] = mix(mix(hashes[row], column[row]), seed);
            }
        }
    }

    @Override
    boolean holds(int id, long[][] batch, int row) {
        long[][] known = tuples.columns();
        long difference = 0;
        for (int i = 0; i < known.length; i++) {
            difference |= known[i][id] ^ batch[i][row];
        }
        return difference == 0;
    }

    void release() {
        memory.close();
    }
}
