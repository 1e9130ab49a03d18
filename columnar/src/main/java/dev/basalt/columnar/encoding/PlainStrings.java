package dev.basalt.columnar.encoding;

import dev.basalt.core.Keys;
import dev.basalt.core.io.ByteWriter;
import dev.basalt.core.io.MappedFile;
import dev.basalt.scan.ByteStrings;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The strings as they are, except that the prefix which a vector's strings share is stored once.
 *
 * <pre>
 * tag:1  for each vector (prefixStart:4)  prefixesEnd:4  {@link Offsets} of the suffixes  prefixes  suffixes  zeros:8
 * </pre>
 *
 * The zeros let a comparison read whole words.
 */
final class PlainStrings implements StringValues {
    private static final ValueLayout.OfLong BIG_LONG = MappedFile.LONG.withOrder(ByteOrder.BIG_ENDIAN);

    /** Past this many bytes of a vector for each row that is wanted, fetching the rows one by one is quicker. */
    private static final int MAX_BULK_BYTES_PER_ROW = 256;

    /** Likewise for this few rows. */
    private static final int FEW_ROWS = 32;

    private final MemorySegment prefixStarts;
    private final Offsets offsets;
    private final MemorySegment bytes;
    private final int prefixBytes;
    private final int suffixBytes;

    private final PageCheck pages;
    private final int rows;

    PlainStrings(Sections in, int rows, PageCheck pages) {
        this.pages = pages;
        this.rows = rows;
        prefixStarts = in.next((Vectors.count(rows) + 1L) * Integer.BYTES);
        offsets = new Offsets(in, rows);
        bytes = in.rest();
        long stringBytes = bytes.byteSize() - Long.BYTES;
        prefixBytes = prefixStarts.get(MappedFile.INT, prefixStarts.byteSize() - Integer.BYTES);
        Sections.require(
                prefixBytes >= 0 && prefixBytes <= stringBytes && stringBytes <= MAX_BYTES, "strings within the chunk");
        suffixBytes = (int) stringBytes - prefixBytes;
    }

    static byte[] encode(ByteStrings values, BitSet nulls) {
        return write(values, nulls, Encoding.PLAIN.begin()).toArray();
    }

    /** Writes all but the tag. */
    static ByteWriter write(ByteStrings values, BitSet nulls, ByteWriter out) {
        int rows = values.count();
        ByteWriter prefixes = new ByteWriter();
        int[] lengths = new int[rows];
        for (int vector = 0; vector < Vectors.count(rows); vector++) {
            int to = Vectors.endRow(vector, rows);
            byte[] prefix = SharedPrefix.of(values, nulls, Vectors.firstRow(vector), to);
            out.fixedInt(prefixes.length());
            prefixes.raw(prefix);
            for (int row = Vectors.firstRow(vector); row < to; row++) {
                lengths[row] = nulls.get(row) ? 0 : values.length(row) - prefix.length;
            }
        }
        Offsets.write(lengths, out.fixedInt(prefixes.length()));
        int at = out.raw(prefixes.toArray()).extend(Arrays.stream(lengths).sum() + Long.BYTES);
        for (int row = 0; row < rows; row++) {
            System.arraycopy(values.array(), values.offset(row + 1) - lengths[row], out.array(), at, lengths[row]);
            at += lengths[row];
        }
        Arrays.fill(out.array(), at, out.length(), (byte) 0);
        return out;
    }

    @Override
    public StringReader reader() {
        return new Reader();
    }

    @Override
    public int bulkBytes() {
        return suffixBytes + Long.BYTES;
    }

    /** Compares {@code length} stored bytes with as many of {@code other}. */
    private int compareBytes(int start, byte[] other, int offset, int length) {
        for (int done = 0; done < length; done += Long.BYTES) {
            long unused = length - done >= Long.BYTES ? 0 : -1L >>> (Byte.SIZE * (length - done));
            long mine = bytes.get(BIG_LONG, (long) start + done) & ~unused;
            long theirs = Keys.head(other, offset + done, offset + length);
            if (mine != theirs) {
                return Long.compareUnsigned(mine, theirs);
            }
        }
        return 0;
    }

    /** For reading many rows of a vector at once. */
    private static final class Buffers {
        final long[] ends = new long[Vectors.ROWS];
        final long[] scratch = new long[LongValues.SCRATCH_LONGS];

        /** The vector's prefix, then its suffixes. */
        final ByteWriter bytes = new ByteWriter();
    }

    private final class Reader extends StringReader {
        private int vector = -1;
        private int prefixStart;
        private int prefixLength;
        private int suffixStart;
        private @Nullable Buffers buffers;

        @Override
        public int seek(int row) {
            enter(Vectors.of(row));
            long span = offsets.span(row, suffixBytes);
            suffixStart = prefixBytes + Span.start(span);
            return prefixLength + Span.end(span) - Span.start(span);
        }

        private void enter(int next) {
            if (next != vector) {
                long span = prefixStarts.get(MappedFile.LONG, (long) next * Integer.BYTES);
                prefixStart = Objects.checkFromToIndex(Span.start(span), Span.end(span), prefixBytes);
                prefixLength = Objects.checkIndex(Span.end(span) - prefixStart, SharedPrefix.MAX_BYTES + 1);
                vector = next;
            }
        }

        @Override
        public void copy(int from, byte[] target, int targetOffset, int length) {
            int shared = Math.min(Math.max(prefixLength - from, 0), length);
            if (shared > 0) {
                MemorySegment.copy(
                        bytes, ValueLayout.JAVA_BYTE, (long) prefixStart + from, target, targetOffset, shared);
            }
            if (length > shared) {
                long start = (long) suffixStart + from + shared - prefixLength;
                check(pages, (int) start - prefixBytes, length - shared);
                MemorySegment.copy(bytes, ValueLayout.JAVA_BYTE, start, target, targetOffset + shared, length - shared);
            }
        }

        @Override
        public int compare(int row, byte[] other, int offset, int length) {
            enter(Vectors.of(row));
            int order = comparePrefix(other, offset, length);
            return order != 0 ? order : compareSuffix(row, other, offset + prefixLength, length - prefixLength);
        }

        @Override
        public void appendSelected(int wanted, long[] selection, ByteStrings out) {
            int count = Arrays.stream(selection).mapToInt(Long::bitCount).sum();
            int start = Span.start(offsets.span(Vectors.firstRow(wanted), suffixBytes));
            int length = Span.end(offsets.span(Vectors.endRow(wanted, rows) - 1, suffixBytes)) - start;
            if (count <= FEW_ROWS || length > count * MAX_BULK_BYTES_PER_ROW) {
                super.appendSelected(wanted, selection, out);
                return;
            }
            Buffers loaded = load(wanted, start, length);
            byte[] source = loaded.bytes.array();
            for (int word = 0; word < selection.length; word++) {
                for (long bits = selection[word]; bits != 0; bits &= bits - 1) {
                    int slot = word * Long.SIZE + Long.numberOfTrailingZeros(bits);
                    int from = slot == 0 ? 0 : (int) loaded.ends[slot - 1] - start;
                    int to = (int) loaded.ends[slot] - start;
                    int own = to - Objects.checkFromToIndex(from, to, length);
                    int at = out.offset(extend(out, prefixLength + own));
                    if (prefixLength > 0) {
                        System.arraycopy(source, 0, out.array(), at, prefixLength);
                    }
                    System.arraycopy(source, prefixLength + from, out.array(), at + prefixLength, own);
                }
            }
        }

        /** Brings a vector's offsets and bytes to the heap. Its suffixes take {@code length} bytes from {@code start}. */
        private Buffers load(int wanted, int start, int length) {
            Buffers loaded = buffers == null ? new Buffers() : buffers;
            buffers = loaded;
            enter(wanted);
            offsets.decode(wanted, Vectors.size(wanted, rows), loaded.ends, loaded.scratch);
            suffixStart = prefixBytes + start;
            loaded.bytes.clear();
            loaded.bytes.extend(prefixLength + length);
            copy(0, loaded.bytes.array(), 0, prefixLength + length);
            return loaded;
        }

        /** Zero if the other string begins with the prefix. */
        private int comparePrefix(byte[] other, int offset, int length) {
            int order = compareBytes(prefixStart, other, offset, Math.min(prefixLength, length));
            return order == 0 && length < prefixLength ? 1 : order;
        }

        private int compareSuffix(int row, byte[] other, int offset, int length) {
            long span = offsets.span(row, suffixBytes);
            int own = Span.end(span) - Span.start(span);
            check(pages, Span.start(span), Math.min(own, length));
            int order = compareBytes(prefixBytes + Span.start(span), other, offset, Math.min(own, length));
            return order != 0 ? order : Integer.compare(own, length);
        }

        @Override
        public long find(byte[] value, int offset, int length, long within, boolean distinct) {
            enter(Vectors.of(Span.start(within)));
            if (Vectors.of(Span.end(within) - 1) != vector || comparePrefix(value, offset, length) != 0) {
                return super.find(value, offset, length, within, distinct);
            }
            int skipped = prefixLength;
            return Span.search(within, distinct, row -> compareSuffix(row, value, offset + skipped, length - skipped));
        }
    }
}
