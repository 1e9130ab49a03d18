package dev.basalt.columnar.encoding;

import dev.basalt.core.Cache;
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
 * tag:1  size:4  entryBytes:4  length:4  the entries, ascending, as strings  the codes, as longs
 * </pre>
 */
public final class StringDictionary implements StringValues, Dictionary {

    /** Gets alone bring no larger dictionary into the cache. */
    private static final int MAX_BYTES_LOADED_BY_GETS = 128 << 10;
    /** So many reads in place repay a load, even if the cache keeps evicting it. */
    private static final int READS_BEFORE_LOAD = 8192;

    private final StringValues entries;
    private final int entryBytes;
    private final int size;
    private final LongValues codes;
    private final int rows;
    private final Cache.Slots<ByteStrings> cached;
    /** A hint that threads race on: a lost update only delays a load. */
    private int readsInPlace;

    private StringDictionary(StringValues entries, int entryBytes, int size, LongValues codes, int rows, Sections in) {
        this.entries = entries;
        this.entryBytes = entryBytes;
        this.size = size;
        this.codes = codes;
        this.rows = rows;
        this.cached = in.context().slots(1);
    }

    static StringDictionary read(Sections in, int rows) {
        int size = in.number(1, rows);
        int entryBytes = in.number(0, MAX_BYTES);
        StringValues entries = in.sized().strings(size, PageCheck.NONE);
        return new StringDictionary(entries, entryBytes, size, in.last().longs(rows), rows, in);
    }

    static StringDictionary readConstant(Sections in, int rows) {
        PlainStrings entry = new PlainStrings(in, 1, PageCheck.NONE);
        return new StringDictionary(entry, entry.bulkBytes(), 1, new ConstantLongs(0, rows), rows, in);
    }

    static byte[] encodeConstant(ByteStrings onlyEntry) {
        return PlainStrings.write(onlyEntry, new BitSet(), Encoding.CONSTANT.begin())
                .toArray();
    }

    /** All that comes before the codes of so many rows. */
    static byte[] encodeEntries(ByteStrings entries, int rows, StringEncodings encodings) {
        ByteWriter out =
                Encoding.DICTIONARY.begin().fixedInt(entries.count()).fixedInt(entries.offset(entries.count()));
        return Sections.writeSized(encodings.encodeEntries(entries, rows), out).toArray();
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public LongValues codes() {
        return new CheckedCodes(codes, size);
    }

    /** The codes as they are stored, for a reader that checks them itself. */
    public LongValues uncheckedCodes() {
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
        ByteStrings strings = entriesIfBusy();
        if (strings == null) {
            return false;
        }
        int code = (int) codes.get(row);
        cells.setBytes(cell, strings.array(), strings.offset(code), strings.length(code));
        return true;
    }

    private @Nullable ByteStrings entriesIfBusy() {
        ByteStrings strings = cached.get(0);
        if (strings != null || entryBytes > MAX_BYTES_LOADED_BY_GETS || ++readsInPlace < READS_BEFORE_LOAD) {
            return strings;
        }
        readsInPlace = 0;
        return entries();
    }

    private void checkCodes() {
        long[] decoded = new long[Vectors.ROWS];
        long[] scratch = new long[LongValues.SCRATCH_LONGS];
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

    private static long findIn(ByteStrings strings, byte[] value, int offset, int length) {
        return Span.search(
                Span.of(0, strings.count()),
                true,
                code -> Arrays.compareUnsigned(
                        strings.array(),
                        strings.offset(code),
                        strings.offset(code + 1),
                        value,
                        offset,
                        offset + length));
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
            ByteStrings strings = entriesIfBusy();
            long code = strings == null
                    ? entry.find(value, offset, length, Span.of(0, size), true)
                    : findIn(strings, value, offset, length);
            long found = codes.find(Span.start(code), within, distinct);
            return Span.isEmpty(code) ? Span.of(Span.start(found), Span.start(found)) : found;
        }
    }
}
