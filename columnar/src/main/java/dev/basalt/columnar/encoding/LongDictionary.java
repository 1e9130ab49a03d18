package dev.basalt.columnar.encoding;

import dev.basalt.core.io.ByteWriter;
import dev.basalt.core.io.MappedFile;
import java.lang.foreign.MemorySegment;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Few distinct longs, spread too widely to pack well.
 *
 * <pre>
 * tag:1  size:4  entries:8 each, ascending  the codes, as longs
 * </pre>
 */
public final class LongDictionary implements LongValues, Dictionary {
    private static final int MIN_MEAN_USES = 4;

    private final MemorySegment entries;
    private final LongValues codes;
    private final int size;
    private final int rows;

    LongDictionary(Sections in, int rows, int nesting) {
        this.size = in.number(1, rows);
        this.entries = in.next((long) size * Long.BYTES);
        this.codes = LongEncodings.read(in.rest(), rows, nesting + 1);
        this.rows = rows;
    }

    /** Null if too many values are distinct. */
    static byte @Nullable [] encode(long[] values) {
        DistinctRows.Source source = new DistinctRows.Source() {
            @Override
            public int applyAsInt(int row, int otherRow) {
                return Long.compare(values[row], values[otherRow]);
            }

            @Override
            public long hash(int row, long seed) {
                return DistinctRows.mix(seed ^ values[row]);
            }
        };
        DistinctRows distinct = DistinctRows.find(source, values.length, new BitSet(), values.length / MIN_MEAN_USES);
        if (distinct == null) {
            return null;
        }
        ByteWriter out = Encoding.DICTIONARY.begin().fixedInt(distinct.examples().length);
        for (int row : distinct.examples()) {
            out.fixedLong(values[row]);
        }
        return out.raw(distinct.encodeCodes()).toArray();
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public LongValues codes() {
        return codes;
    }

    /** A copy of the entries. */
    public long[] entries() {
        long[] copy = new long[size];
        MemorySegment.copy(entries, MappedFile.LONG, 0, copy, 0, size);
        return copy;
    }

    /** The span of the one code that stands for this value, or the empty span at which it would lie. */
    public long codeOf(long value) {
        return Span.search(Span.of(0, size), true, code -> Long.compare(entry(code), value));
    }

    private long entry(long code) {
        return entries.get(MappedFile.LONG, code * Long.BYTES);
    }

    @Override
    public long get(int row) {
        return entry(codes.get(row));
    }

    @Override
    public void decode(int vector, long[] out, long[] scratch) {
        codes.decode(vector, out, scratch);
        for (int i = 0, count = Vectors.size(vector, rows); i < count; i++) {
            out[i] = entry(out[i]);
        }
    }
}
