package dev.basalt.columnar;

import static java.util.Objects.requireNonNull;

import dev.basalt.columnar.encoding.Dictionary;
import dev.basalt.columnar.encoding.LongDictionary;
import dev.basalt.columnar.encoding.LongValues;
import dev.basalt.columnar.encoding.ScaledLongs;
import dev.basalt.columnar.encoding.StringDictionary;
import dev.basalt.columnar.encoding.StringReader;
import dev.basalt.columnar.encoding.Vectors;
import dev.basalt.columnar.kernel.Kernels;
import dev.basalt.core.filter.ScanBuffers;
import dev.basalt.core.filter.ScanCounters;
import dev.basalt.scan.ByteStrings;
import dev.basalt.scan.ColumnVector;
import java.util.Arrays;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** One column as one scan of one stripe sees it. Its chunk is touched only when the footer cannot answer. */
final class ScanColumn {
    private static final Kernels KERNELS = Kernels.best();
    /** For this few rows of a vector, fetching each is quicker than unpacking them all. */
    private static final int FEW_ROWS = 12;

    private static final long[] IN_ORDER = LongStream.range(0, Vectors.ROWS).toArray();

    private final Stripe stripe;
    private final int id;
    private final ChunkSource source;
    private final ScanCounters counters;
    private final ScanBuffers buffers;
    private final int bufferNumber;
    private final Zone zone;
    private final long[] nulls = new long[Vectors.WORDS];
    private @Nullable Chunk chunk;
    private @Nullable Dictionary dictionary;

    /** The codes if there is a dictionary, otherwise the longs, and null for strings that have no codes. */
    private @Nullable LongValues numbers;

    private long[] scratch = {};
    private @Nullable StringReader reader;
    private @Nullable ByteStrings stringEntries;
    private long @Nullable [] longEntries;
    private long[] decoded = {};
    private int decodedVector = -1;

    /** Array 0 of the buffers is every column's scratch, and the one of {@code bufferNumber} is this one's own. */
    ScanColumn(
            Stripe stripe, int id, ChunkSource source, ScanCounters counters, ScanBuffers buffers, int bufferNumber) {
        this.stripe = stripe;
        this.id = id;
        this.source = source;
        this.counters = counters;
        this.buffers = buffers;
        this.bufferNumber = bufferNumber;
        this.zone = source.zone();
    }

    /** The statistics of the whole chunk. Unless they show some values, only {@link #fill} may be called. */
    Zone zone() {
        return zone;
    }

    Chunk chunk() {
        if (chunk == null) {
            chunk = source.chunk().get();
            dictionary = chunk.dictionary();
            numbers = dictionary != null ? dictionary.codes() : chunk.longs();
            scratch = buffers.array(0, LongValues.SCRATCH_LONGS);
            counters.addColumnBytes(id, source.bytes().getAsLong());
        }
        return chunk;
    }

    /** For a chunk with nulls: a vector's bitmap of them, lent until the next call. Bits past its rows mean nothing. */
    long[] nulls(int vector) {
        chunk().readNulls(vector, nulls);
        return nulls;
    }

    StringReader reader() {
        if (reader == null) {
            reader = chunk().strings().reader();
        }
        return reader;
    }

    private @Nullable LongValues numbers() {
        chunk();
        return numbers;
    }

    /** A vector's codes or longs, which the filter and the projection share. */
    long[] decode(int vector) {
        if (vector != decodedVector) {
            requireNonNull(numbers()).decode(vector, buffer(), scratch);
            decodedVector = vector;
        }
        return decoded;
    }

    private long[] buffer() {
        if (decoded.length == 0) {
            decoded = buffers.array(bufferNumber, Vectors.ROWS);
        }
        return decoded;
    }

    /** Puts the {@code count} selected rows of a vector in {@code out}, which has been cleared. */
    void fill(int vector, long[] selection, int count, ColumnVector out) {
        if (zone.isAllNull()) {
            Arrays.setAll(out.nulls(), word -> Bitmaps.lowBits(count - word * Long.SIZE));
            return;
        }
        if (zone.nulls() > 0) {
            Bitmaps.compact(nulls(vector), selection, out.nulls());
        }
        LongValues numbers = numbers();
        long[] values = out.longs();
        if (numbers == null) {
            reader().appendSelected(vector, selection, out.strings());
            System.arraycopy(IN_ORDER, 0, values, 0, count);
        } else if (count <= FEW_ROWS && vector != decodedVector) {
            fetchEach(vector, selection, numbers, values);
        } else if (numbers instanceof ScaledLongs scaled && vector != decodedVector && count < Vectors.ROWS / 2) {
            // Dividing costs more than unpacking, so it waits for the selection.
            decodedVector = -1;
            scaled.digits().decode(vector, buffer(), scratch);
            KERNELS.compact(decoded, Vectors.WORDS, selection, values);
            scaled.scale(values, count);
        } else if (count < Vectors.size(vector, stripe.rows())) {
            KERNELS.compact(decode(vector), Vectors.WORDS, selection, values);
        } else if (vector == decodedVector) {
            System.arraycopy(decoded, 0, values, 0, count);
        } else {
            numbers.decode(vector, values, scratch);
        }
        if (dictionary instanceof StringDictionary strings) {
            out.useDictionary(entries(strings));
        } else if (dictionary instanceof LongDictionary longs) {
            lookUp(entries(longs), values, count);
        }
    }

    /** Puts the least and the greatest value in rows 0 and 1, or returns false if only reading them all would tell. */
    boolean fillExtremes(ColumnVector out) {
        if (zone.isAllNull()) {
            out.setNull(0);
            out.setNull(1);
        } else if (out.type().isStoredAsLong()) {
            out.longs()[0] = zone.min();
            out.longs()[1] = zone.max();
        } else if (chunk().dictionary() instanceof StringDictionary strings) {
            // A string's statistics are cut short, but its dictionary is sorted and has no unused entry.
            out.useDictionary(entries(strings));
            out.longs()[0] = 0;
            out.longs()[1] = strings.size() - 1L;
        } else {
            return false;
        }
        return true;
    }

    private static void fetchEach(int vector, long[] selection, LongValues numbers, long[] values) {
        int count = 0;
        for (int word = 0; word < selection.length; word++) {
            for (long bits = selection[word]; bits != 0; bits &= bits - 1) {
                int row = Vectors.firstRow(vector) + word * Long.SIZE + Long.numberOfTrailingZeros(bits);
                values[count++] = numbers.get(row);
            }
        }
    }

    private static void lookUp(long[] entries, long[] codes, int count) {
        for (int i = 0; i < count; i++) {
            codes[i] = entries[(int) codes[i]];
        }
    }

    private ByteStrings entries(StringDictionary dictionary) {
        if (stringEntries == null) {
            stringEntries = dictionary.entries();
        }
        return stringEntries;
    }

    private long[] entries(LongDictionary dictionary) {
        if (longEntries == null) {
            longEntries = dictionary.entries();
        }
        return longEntries;
    }
}
