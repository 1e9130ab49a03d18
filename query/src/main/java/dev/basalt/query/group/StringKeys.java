package dev.basalt.query.group;

import dev.basalt.scan.ByteStrings;
import dev.basalt.scan.ColumnBatch;
import dev.basalt.scan.ColumnVector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One thread's way from a column's strings to their ids. A dictionary's entry is looked up once. */
final class StringKeys {
    private static final int UNKNOWN = -2;

    private final Input input;
    private final StringIds table;
    private final boolean adds;
    private @Nullable ByteStrings dictionary;

    /** The code after the dictionary's last stands for null. */
    private int[] idOfCode = {};

    private long[] hashes = {};

    StringKeys(Input input, StringIds table, boolean adds) {
        this.input = input;
        this.table = table;
        this.adds = adds;
    }

    void idsOf(ColumnBatch batch, int[] ids) {
        ColumnVector vector = input.of(batch);
        ByteStrings strings = vector.strings();
        int size = batch.size();
        if (!vector.isCoded()) {
            hashEach(vector, size, ids);
            return;
        }
        if (strings != dictionary) {
            dictionary = strings;
            idOfCode = new int[strings.count() + 1];
            Arrays.fill(idOfCode, UNKNOWN);
        }
        long[] codes = input.filled(batch, strings.count());
        for (int row = 0; (row = copyKnown(codes, idOfCode, row, size, ids)) < size; ) {
            int code = (int) codes[row];
            idOfCode[code] = code == strings.count()
                    ? table.idOfNull(adds)
                    : table.idOf(table.hash(strings, code), strings, code, adds);
        }
    }

    /** Returns the first row whose code has not been looked up. */
    private static int copyKnown(long[] codes, int[] idOfCode, int from, int size, int[] ids) {
        for (int row = from; row < size; row++) {
            int id = idOfCode[(int) codes[row]];
            if (id == UNKNOWN) {
                return row;
            }
            ids[row] = id;
        }
        return size;
    }

    private void hashEach(ColumnVector vector, int size, int[] ids) {
        if (hashes.length < size) {
            hashes = new long[ColumnBatch.CAPACITY];
        }
        ByteStrings strings = vector.strings();
        long[] indexes = vector.longs();
        for (int row = 0; row < size; row++) {
            hashes[row] = vector.isNull(row) ? 0 : table.hash(strings, (int) indexes[row]);
        }
        // Only to bring the slots into the cache together.
        table.guess(hashes, size, ids);
        for (int row = 0; row < size; row++) {
            ids[row] = vector.isNull(row)
                    ? table.idOfNull(adds)
                    : table.idOf((int) hashes[row], strings, (int) indexes[row], adds);
        }
    }
}
