package dev.basalt.columnar.encoding;

import dev.basalt.core.Cache;
import dev.basalt.scan.ByteStrings;
import java.lang.foreign.MemorySegment;
import java.util.BitSet;
import java.util.Random;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Strings in which common runs of up to eight bytes are each replaced by one, after FSST (Boncz, Neumann and Leis). Each
 * string is coded by itself.
 *
 * <pre>
 * tag:1  {@link Symbols}  the coded strings, as {@link PlainStrings} with no tag
 * </pre>
 */
final class FsstStrings implements StringValues {
    /** Longer strings are left to zstd. A reader's buffer has room for eight bytes a code. */
    private static final int MAX_STRING_BYTES = 1 << 15;

    private static final int SAMPLE_BYTES = 16 << 10;

    /** Symbols learnt from a sample, and about how many bytes they would make of the whole. */
    record Trial(Symbols symbols, double estimatedBytes) {}

    private final MemorySegment storedSymbols;
    private final Cache.Slots<Symbols> cached;
    private final PlainStrings coded;

    FsstStrings(Sections in, int rows, PageCheck pages) {
        storedSymbols = Symbols.section(in);
        cached = in.context().slots(1);
        coded = new PlainStrings(in, rows, pages);
    }

    /** Null if a string is too long. */
    static @Nullable Trial tryOn(ByteStrings values) {
        if (IntStream.range(0, values.count()).anyMatch(row -> values.length(row) > MAX_STRING_BYTES)) {
            return null;
        }
        int total = values.offset(values.count());
        Symbols symbols = SymbolTrainer.train(sample(values, 0));
        // Other strings, where there are any, since symbols flatter those from which they came.
        ByteStrings unseen = sample(values, 1);
        ByteStrings coded = new SymbolMatcher(symbols).code(unseen);
        double share = (double) coded.offset(coded.count()) / Math.max(1, unseen.offset(unseen.count()));
        return new Trial(symbols, share * total + values.count());
    }

    /** Strings from all over the sequence. Each {@code draw} gives others. */
    private static ByteStrings sample(ByteStrings values, int draw) {
        if (values.offset(values.count()) <= SAMPLE_BYTES) {
            return values;
        }
        ByteStrings sample = new ByteStrings();
        Random random = new Random(draw);
        // Empty strings add nothing, so the draws are counted too.
        for (int i = 0; i < values.count() && sample.offset(sample.count()) < SAMPLE_BYTES; i++) {
            int row = random.nextInt(values.count());
            int length = Math.min(values.length(row), SAMPLE_BYTES / 32);
            sample.add(values.array(), values.offset(row) + random.nextInt(values.length(row) - length + 1), length);
        }
        return sample;
    }

    static byte[] encode(ByteStrings values, BitSet nulls, Symbols symbols) {
        return PlainStrings.write(new SymbolMatcher(symbols).code(values), nulls, symbols.write(Encoding.FSST.begin()))
                .toArray();
    }

    @Override
    public int bulkBytes() {
        return coded.bulkBytes();
    }

    @Override
    public StringReader reader() {
        Symbols symbols = cached.get(0);
        return new Reader(symbols != null ? symbols : cached.put(0, Symbols.read(storedSymbols), Symbols.HEAP_BYTES));
    }

    private final class Reader extends RebuildingReader {
        private static final byte[] NO_CODES = {};

        private final Symbols symbols;
        private final StringReader source = coded.reader();
        private byte[] codes = NO_CODES;
        private @Nullable ByteStrings many;

        Reader(Symbols symbols) {
            this.symbols = symbols;
        }

        @Override
        public int seek(int row) {
            int count = source.seek(row);
            codes = codes.length < count ? new byte[count] : codes;
            source.copy(0, codes, 0, count);
            return expand(codes, 0, count);
        }

        private int expand(byte[] array, int from, int count) {
            // An escaped byte takes two.
            Sections.require(count <= 2 * MAX_STRING_BYTES, "a shorter string");
            reserve(count * Long.BYTES);
            return symbols.expand(array, from, from + count, current);
        }

        @Override
        public void appendSelected(int vector, long[] selection, ByteStrings out) {
            ByteStrings selected = many == null ? new ByteStrings() : many;
            many = selected;
            selected.clear();
            source.appendSelected(vector, selection, selected);
            for (int i = 0; i < selected.count(); i++) {
                int length = expand(selected.array(), selected.offset(i), selected.length(i));
                int index = extend(out, length);
                copy(0, out.array(), out.offset(index), length);
            }
        }
    }
}
