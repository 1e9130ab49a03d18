package dev.basalt.columnar;

import dev.basalt.columnar.encoding.LongDictionary;
import dev.basalt.columnar.encoding.Span;
import dev.basalt.columnar.encoding.StringDictionary;
import dev.basalt.columnar.encoding.Vectors;
import dev.basalt.columnar.kernel.Kernels;
import dev.basalt.core.filter.LongRanges;
import dev.basalt.core.filter.Predicate;
import dev.basalt.model.KeyRange;
import dev.basalt.scan.ByteStrings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/** Tests the values of one chunk against a set, on their codes where they have any. It knows nothing of nulls. */
abstract class ValueMatcher {
    private static final Kernels KERNELS = Kernels.best();
    /** Each range costs a pass of the kernel; past this many, one look at each row is quicker. */
    private static final int MAX_KERNEL_RANGES = 8;
    /** The widest spread of numbers for which a table is made, with a bit for each. */
    private static final int MAX_TABLE_BITS = 1 << 18;

    /** Takes the rows whose values are not in the set out of {@code selection}. */
    abstract void narrow(int vector, long[] selection);

    static ValueMatcher of(ScanColumn column, Predicate.LongIn in) {
        LongRanges values = in.values();
        if (!(column.chunk().dictionary() instanceof LongDictionary dictionary)) {
            return numbers(column, values, column.zone().min(), column.zone().max());
        }
        List<LongRanges> codes = new ArrayList<>();
        for (int i = 0; i < values.count(); i++) {
            codes.add(LongRanges.between(
                    Span.start(dictionary.codeOf(values.low(i))), Span.end(dictionary.codeOf(values.high(i))) - 1L));
        }
        return numbers(column, LongRanges.union(codes), 0, dictionary.size() - 1L);
    }

    static ValueMatcher of(ScanColumn column, Predicate.BytesIn in) {
        if (!(column.chunk().dictionary() instanceof StringDictionary dictionary)) {
            return new EachString(column, in);
        }
        List<LongRanges> codes = new ArrayList<>();
        for (KeyRange range : in.values().ranges()) {
            byte[] end = range.end();
            long limit = end == null ? dictionary.size() : dictionary.codesBelow(end);
            codes.add(LongRanges.between(dictionary.codesBelow(range.start()), limit - 1));
        }
        return numbers(column, LongRanges.union(codes), 0, dictionary.size() - 1L);
    }

    /** For codes or longs that all lie from {@code min} to {@code max}. */
    private static ValueMatcher numbers(ScanColumn column, LongRanges wanted, long min, long max) {
        LongRanges set = LongRanges.union(IntStream.range(0, wanted.count())
                .mapToObj(i -> LongRanges.between(Math.max(min, wanted.low(i)), Math.min(max, wanted.high(i))))
                .toList());
        if (set.count() <= MAX_KERNEL_RANGES) {
            return new FewRanges(column, set);
        }
        if (Long.compareUnsigned(max - min, MAX_TABLE_BITS) < 0) {
            return new Table(column, set, min, max);
        }
        return new EachNumber(column, set);
    }

    private static final class FewRanges extends ValueMatcher {
        private final ScanColumn column;
        private final LongRanges set;
        private final long[] passing = new long[Vectors.WORDS];

        FewRanges(ScanColumn column, LongRanges set) {
            this.column = column;
            this.set = set;
        }

        @Override
        void narrow(int vector, long[] selection) {
            Arrays.fill(passing, 0);
            for (int i = 0; i < set.count(); i++) {
                KERNELS.markBetween(column.decode(vector), Vectors.WORDS, set.low(i), set.high(i), passing);
            }
            Bitmaps.retain(selection, passing);
        }
    }

    private static final class Table extends ValueMatcher {
        private final ScanColumn column;
        private final long min;
        private final long[] table;

        Table(ScanColumn column, LongRanges set, long min, long max) {
            this.column = column;
            this.min = min;
            BitSet bits = new BitSet();
            for (int i = 0; i < set.count(); i++) {
                bits.set((int) (set.low(i) - min), (int) (set.high(i) - min) + 1);
            }
            table = Arrays.copyOf(bits.toLongArray(), (int) (max - min) / Long.SIZE + 1);
        }

        @Override
        void narrow(int vector, long[] selection) {
            long[] numbers = column.decode(vector);
            for (int word = 0; word < selection.length; word++) {
                long passing = 0;
                for (long bits = selection[word]; bits != 0; bits &= bits - 1) {
                    int bit = Long.numberOfTrailingZeros(bits);
                    int index = (int) (numbers[word * Long.SIZE + bit] - min);
                    passing |= ((table[index >> 6] >>> index) & 1) << bit;
                }
                selection[word] = passing;
            }
        }
    }

    private static final class EachNumber extends ValueMatcher {
        private final ScanColumn column;
        private final LongRanges set;

        EachNumber(ScanColumn column, LongRanges set) {
            this.column = column;
            this.set = set;
        }

        @Override
        void narrow(int vector, long[] selection) {
            long[] numbers = column.decode(vector);
            for (int word = 0; word < selection.length; word++) {
                for (long bits = selection[word]; bits != 0; bits &= bits - 1) {
                    if (!set.contains(numbers[word * Long.SIZE + Long.numberOfTrailingZeros(bits)])) {
                        selection[word] &= ~Long.lowestOneBit(bits);
                    }
                }
            }
        }
    }

    private static final class EachString extends ValueMatcher {
        private final ScanColumn column;
        private final Predicate.BytesIn in;
        private final ByteStrings values = new ByteStrings();

        EachString(ScanColumn column, Predicate.BytesIn in) {
            this.column = column;
            this.in = in;
        }

        @Override
        void narrow(int vector, long[] selection) {
            values.clear();
            column.reader().appendSelected(vector, selection, values);
            int index = 0;
            for (int word = 0; word < selection.length; word++) {
                for (long bits = selection[word]; bits != 0; bits &= bits - 1, index++) {
                    if (!in.contains(values.array(), values.offset(index), values.length(index))) {
                        selection[word] &= ~Long.lowestOneBit(bits);
                    }
                }
            }
        }
    }
}
