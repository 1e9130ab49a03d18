package dev.basalt.store.columns;

import dev.basalt.scan.ByteStrings;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Numbers one column's strings. Equal ones share a number until that proves not to pay. */
final class StringCoder {
    /** Past this many distinct strings, a dictionary is kept only while most strings are repeats. */
    private static final int ALWAYS_CODED = 4096;

    /** Longer strings seldom repeat, and are slow to hash. */
    private static final int MAX_CODED_BYTES = 256;

    private final ByteStrings strings = new ByteStrings();
    private @Nullable Map<ByteBuffer, Integer> numbers = new HashMap<>();
    private int added;

    int add(byte[] array, int offset, int length) {
        added++;
        if (length > MAX_CODED_BYTES || strings.count() > Math.max(ALWAYS_CODED, added / 4 * 3)) {
            numbers = null;
        }
        if (numbers == null) {
            return strings.add(array, offset, length);
        }
        Integer known = numbers.get(ByteBuffer.wrap(array, offset, length));
        if (known != null) {
            return known;
        }
        numbers.put(ByteBuffer.wrap(Arrays.copyOfRange(array, offset, offset + length)), strings.count());
        return strings.add(array, offset, length);
    }

    /** Sorts the dictionary, if there is one, and gives the rows their new numbers. */
    ColumnImage.Strings finish(long[] numberOfRow, int rows) {
        if (numbers == null || strings.count() == 0) {
            return new ColumnImage.Strings(strings, false);
        }
        ByteStrings sorted = new ByteStrings();
        int[] codes = new int[strings.count()];
        IntStream.range(0, codes.length)
                .boxed()
                .sorted(this::compare)
                .forEach(number ->
                        codes[number] = sorted.add(strings.array(), strings.offset(number), strings.length(number)));
        for (int row = 0; row < rows; row++) {
            numberOfRow[row] = codes[(int) numberOfRow[row]];
        }
        return new ColumnImage.Strings(sorted, true);
    }

    private int compare(int a, int b) {
        byte[] array = strings.array();
        return Arrays.compareUnsigned(
                array, strings.offset(a), strings.offset(a + 1), array, strings.offset(b), strings.offset(b + 1));
    }
}
