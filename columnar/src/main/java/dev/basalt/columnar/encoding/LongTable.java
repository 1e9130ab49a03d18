package dev.basalt.columnar.encoding;

import dev.basalt.core.Cache;
import dev.basalt.core.io.ByteWriter;
import java.util.Objects;

/** Longs that rows refer to by index. Gets read them in place; scans share one decoded copy in the cache. */
final class LongTable {
    private final LongValues values;
    private final int size;
    private final Cache.Slots<long[]> cached;

    LongTable(Sections in, int size) {
        this.values = in.longs(size);
        this.size = size;
        this.cached = in.context().slots(1);
    }

    /** Reads what {@link #write} wrote, for a sequence of {@code rows} rows. */
    static LongTable read(Sections in, int rows) {
        int size = in.number(1, rows);
        return new LongTable(in.sized(), size);
    }

    static ByteWriter write(long[] entries, int rows, Cascade cascade, ByteWriter out) {
        return Sections.writeSized(
                cascade.forTable(entries.length, rows).encode(entries), out.fixedInt(entries.length));
    }

    int size() {
        return size;
    }

    LongValues values() {
        return values;
    }

    long get(long index) {
        return values.get((int) Objects.checkIndex(index, size));
    }

    /** Every entry, in an array that is lent. */
    long[] all() {
        long[] all = cached.get(0);
        if (all != null) {
            return all;
        }
        all = new long[size];
        long[] decoded = new long[Vectors.ROWS];
        long[] scratch = new long[LongValues.SCRATCH_LONGS];
        for (int vector = 0; vector < Vectors.count(size); vector++) {
            values.decode(vector, decoded, scratch);
            System.arraycopy(decoded, 0, all, Vectors.firstRow(vector), Vectors.size(vector, size));
        }
        return cached.put(0, all, (long) size * Long.BYTES);
    }

    /** Replaces the first {@code count} indexes with their entries. */
    void lookUp(long[] indexes, int count) {
        long[] all = all();
        for (int i = 0; i < count; i++) {
            indexes[i] = all[(int) indexes[i]];
        }
    }
}
