package dev.basalt.store.columns;

import static dev.basalt.store.columns.ColumnImage.VECTOR_WORDS;
import static java.util.Objects.requireNonNull;

import dev.basalt.columnar.Bitmaps;
import dev.basalt.columnar.kernel.Kernels;
import dev.basalt.core.filter.LongRanges;
import dev.basalt.core.filter.Predicate;
import dev.basalt.model.KeyRange;
import dev.basalt.scan.ByteStrings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.LongPredicate;

/** Makes predicates ready for the vectors of some column images, for one thread. */
final class ImageFilter {
    private static final Kernels KERNELS = Kernels.best();

    /** Each range costs a pass of the kernel; past this many, one look at each row is quicker. */
    private static final int MAX_KERNEL_RANGES = 8;

    private final Map<Integer, ColumnImage> columns;
    private final long[] numbers;
    private final long[] bits = new long[VECTOR_WORDS];

    interface Test {
        /** Takes the rows that fail out of {@code selection}. */
        void narrow(int vector, long[] selection);
    }

    /** {@code scratch} has room for a vector, and holds nothing between calls. */
    ImageFilter(Map<Integer, ColumnImage> columns, long[] scratch) {
        this.columns = columns;
        this.numbers = scratch;
    }

    Test of(Predicate predicate) {
        return switch (predicate) {
            case Predicate.And and -> all(and.parts().stream().map(this::of).toList());
            case Predicate.Or or -> any(or.parts().stream().map(this::of).toList());
            case Predicate.IsNull test -> nulls(column(test), test.wanted());
            case Predicate.LongIn in -> values(column(in), numbersIn(column(in), in.values()));
            case Predicate.BytesIn in -> values(column(in), stringsIn(column(in), in));
        };
    }

    private ColumnImage column(Predicate.Leaf leaf) {
        return requireNonNull(columns.get(leaf.columnId()));
    }

    private static Test all(List<Test> parts) {
        return (vector, selection) -> {
            for (int i = 0; i < parts.size() && !Bitmaps.isEmpty(selection); i++) {
                parts.get(i).narrow(vector, selection);
            }
        };
    }

    private static Test any(List<Test> parts) {
        return (vector, selection) -> {
            long[] failing = selection.clone();
            for (int i = 0; i < parts.size() && !Bitmaps.isEmpty(failing); i++) {
                long[] passing = failing.clone();
                parts.get(i).narrow(vector, passing);
                Bitmaps.remove(failing, passing);
            }
            Bitmaps.remove(selection, failing);
        };
    }

    private Test nulls(ColumnImage column, boolean wanted) {
        return (vector, selection) -> {
            column.readNulls(vector, bits);
            if (wanted) {
                Bitmaps.retain(selection, bits);
            } else {
                Bitmaps.remove(selection, bits);
            }
        };
    }

    /** A null passes no test of values, and never reaches one. */
    private Test values(ColumnImage column, Test test) {
        return column.hasNulls() ? all(List.of(nulls(column, false), test)) : test;
    }

    private Test numbersIn(ColumnImage column, LongRanges set) {
        Test eachRow = eachRow(column, set::contains);
        return (vector, selection) -> {
            if (!set.overlaps(column.least(vector), column.greatest(vector))) {
                Arrays.fill(selection, 0);
            } else if (set.count() > MAX_KERNEL_RANGES) {
                eachRow.narrow(vector, selection);
            } else if (!set.encloses(column.least(vector), column.greatest(vector))) {
                column.decode(vector, numbers);
                Arrays.fill(bits, 0);
                for (int i = 0; i < set.count(); i++) {
                    KERNELS.markBetween(numbers, VECTOR_WORDS, set.low(i), set.high(i), bits);
                }
                Bitmaps.retain(selection, bits);
            }
        };
    }

    private Test stringsIn(ColumnImage column, Predicate.BytesIn in) {
        ColumnImage.Strings strings = requireNonNull(column.strings());
        ByteStrings values = strings.values();
        if (!strings.coded()) {
            return eachRow(
                    column,
                    index -> in.contains(values.array(), values.offset((int) index), values.length((int) index)));
        }
        List<LongRanges> codes = new ArrayList<>();
        for (KeyRange range : in.values().ranges()) {
            byte[] end = range.end();
            codes.add(LongRanges.between(
                    codesBelow(values, range.start()), (end == null ? values.count() : codesBelow(values, end)) - 1L));
        }
        return numbersIn(column, LongRanges.union(codes));
    }

    private static int codesBelow(ByteStrings sorted, byte[] bound) {
        int low = 0;
        int high = sorted.count();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (Arrays.compareUnsigned(
                            sorted.array(), sorted.offset(middle), sorted.offset(middle + 1), bound, 0, bound.length)
                    < 0) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    private Test eachRow(ColumnImage column, LongPredicate passes) {
        return (vector, selection) -> {
            column.decode(vector, numbers);
            for (int word = 0; word < selection.length; word++) {
                for (long left = selection[word]; left != 0; left &= left - 1) {
                    if (!passes.test(numbers[word * Long.SIZE + Long.numberOfTrailingZeros(left)])) {
                        selection[word] &= ~Long.lowestOneBit(left);
                    }
                }
            }
        };
    }
}
