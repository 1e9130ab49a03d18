package dev.basalt.columnar.encoding;

import dev.basalt.core.Cache;
import dev.basalt.core.Keys;
import dev.basalt.core.io.ByteWriter;
import dev.basalt.core.row.Cells;
import dev.basalt.scan.ByteStrings;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Strings that repeat. Scans share one copy of the entries in the cache; gets read them in place, or use that copy. A single string
 * is stored as a constant, with neither size nor codes.
 *
 * <pre>
 * tag:1  size:4  length:4  the entries, ascending, as {@link PlainStrings} with no tag  the codes, as longs
 * </pre>
 */
public final class StringDictionary implements StringValues, Dictionary {
    private static final int MIN_MEAN_USES = 2;
    /** Gets alone bring no larger dictionary into the cache. */
    private static final int MAX_BYTES_LOADED_BY_GETS = 128 << 10;
    /** So many reads in place repay a load, even if the cache keeps evicting it. */
    private static final int READS_BEFORE_LOAD = 8192;

    private final PlainStrings entries;
    private final int size;
    private final LongValues codes;
    private final int rows;
    private final Cache.Slots<ByteStrings> cached;
    /** A hint that threads race on: a lost update only delays a load. */
    private int readsInPlace;

    StringDictionary(PlainStrings entries, int size, LongValues codes, int rows, Cache cache) {
        this.entries = entries;
        this.size = size;
        this.codes = codes;
        this.rows = rows;
        this.cached = cache.slots(1);
    }

    static StringDictionary read(Sections in, int rows, Cache cache) {
        int size = in.number(1, rows);
        PlainStrings entries = new PlainStrings(new Sections(in.sized()), size, PageCheck.NONE);
        return new StringDictionary(entries, size, LongEncodings.read(in.rest(), rows, 1), rows, cache);
    }

    /** Null if too many values are distinct. */
    static byte @Nullable [] encode(ByteStrings values, BitSet nulls) {
        int limit = Math.max(1, (values.count() - nulls.cardinality()) / MIN_MEAN_USES);
        DistinctRows distinct = DistinctRows.find(new Source(values), values.count(), nulls, limit);
        if (distinct == null) {
            return null;
        }
        ByteStrings entries = new ByteStrings();
        for (int row : distinct.examples()) {
            entries.add(values.array(), values.offset(row), values.length(row));
        }
        if (entries.count() == 1) {
            return PlainStrings.write(entries, new BitSet(), Encoding.CONSTANT.begin())
                    .toArray();
        }
        ByteWriter out = Encoding.DICTIONARY.begin().fixedInt(entries.count());
        Sections.writeSized(
                PlainStrings.write(entries, new BitSet(), new ByteWriter()).toArray(), out);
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

    /** How many entries sort below this string. */
    public int codesBelow(byte[] value) {
        return Span.start(entries.reader().find(value, 0, value.length, Span.of(0, size), true));
    }

    /** The entries, on the heap. Every code has been checked to name one, since batches hand both to other code. */
    public ByteStrings entries() {
        ByteStrings strings = cached.get(0);
        if (strings != null) {
            return strings;
        }
        checkCodes();
        strings = new ByteStrings();
        StringReader reader = entries.reader();
        for (int code = 0; code < size; code++) {
            reader.append(code, strings);
        }
        return cached.put(0, strings, strings.heapBytes());
    }

    /** Points a cell at a row's string in the cached entries. Returns false if it must be read in place instead. */
    public boolean lend(int row, Cells cells, int cell) {
        ByteStrings strings = cached.get(0);
        if (strings == null) {
            if (entries.storedBytes() > MAX_BYTES_LOADED_BY_GETS || ++readsInPlace < READS_BEFORE_LOAD) {
                return false;
            }
            readsInPlace = 0;
            strings = entries();
        }
        int code = (int) codes.get(row);
        cells.setBytes(cell, strings.array(), strings.offset(code), strings.length(code));
        return true;
    }

    private void checkCodes() {
        long[] decoded = new long[Vectors.ROWS];
        long[] scratch = new long[Vectors.ROWS];
        for (int vector = 0; vector < Vectors.count(rows); vector++) {
            codes.decode(vector, decoded, scratch);
            for (int i = 0, count = Vectors.size(vector, rows); i < count; i++) {
                Objects.checkIndex(decoded[i], size);
            }
        }
    }

    @Override
    public int bulkBytes() {
        return 0;
    }

    @Override
    public StringReader reader() {
        return new Reader();
    }

    @Override
    public void evict() {
        cached.clear();
    }

    private final class Reader extends StringReader {
        private final StringReader entry = entries.reader();

        private int code(int row) {
            return (int) Objects.checkIndex(codes.get(row), size);
        }

        @Override
        public int seek(int row) {
            return entry.seek(code(row));
        }

        @Override
        public void copy(int from, byte[] target, int targetOffset, int length) {
            entry.copy(from, target, targetOffset, length);
        }

        @Override
        public int compare(int row, byte[] other, int offset, int length) {
            return entry.compare(code(row), other, offset, length);
        }

        @Override
        public long find(byte[] value, int offset, int length, long within, boolean distinct) {
            long code = entry.find(value, offset, length, Span.of(0, size), true);
            long found = codes.find(Span.start(code), within, distinct);
            return Span.isEmpty(code) ? Span.of(Span.start(found), Span.start(found)) : found;
        }
    }

    private record Source(ByteStrings values) implements DistinctRows.Source {
        @Override
        public int applyAsInt(int row, int otherRow) {
            byte[] array = values.array();
            return Arrays.compareUnsigned(
                    array,
                    values.offset(row),
                    values.offset(row + 1),
                    array,
                    values.offset(otherRow),
                    values.offset(otherRow + 1));
        }

        @Override
        public long hash(int row, long seed) {
            int end = values.offset(row + 1);
            long hash = DistinctRows.mix(seed + values.length(row));
            for (int at = values.offset(row); at < end; at += Long.BYTES) {
                hash = DistinctRows.mix(hash ^ Keys.head(values.array(), at, end));
            }
            return hash;
        }
    }
}
