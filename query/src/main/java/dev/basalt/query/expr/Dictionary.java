package dev.basalt.query.expr;

import dev.basalt.scan.ByteStrings;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/** Strings made sorted and distinct. */
final class Dictionary {
    private final ByteStrings strings;
    private final long[] codes;

    private Dictionary(ByteStrings strings, long[] codes) {
        this.strings = strings;
        this.codes = codes;
    }

    ByteStrings strings() {
        return strings;
    }

    /** The new place of each of the original strings. */
    long[] codes() {
        return codes;
    }

    /** The codes are those of the first list's strings and then of the second's. */
    static Dictionary of(ByteStrings first, ByteStrings second) {
        ByteStrings both = new ByteStrings();
        for (ByteStrings part : List.of(first, second)) {
            for (int i = 0; i < part.count(); i++) {
                both.add(part.array(), part.offset(i), part.length(i));
            }
        }
        return of(both);
    }

    static Dictionary of(ByteStrings all) {
        Comparator<Integer> order = (a, b) -> Arrays.compareUnsigned(
                all.array(), all.offset(a), all.offset(a + 1), all.array(), all.offset(b), all.offset(b + 1));
        Integer[] sorted = new Integer[all.count()];
        Arrays.setAll(sorted, Integer::valueOf);
        Arrays.sort(sorted, order);
        ByteStrings strings = new ByteStrings();
        long[] codes = new long[sorted.length];
        for (int i = 0; i < sorted.length; i++) {
            if (i == 0 || order.compare(sorted[i - 1], sorted[i]) != 0) {
                strings.add(all.array(), all.offset(sorted[i]), all.length(sorted[i]));
            }
            codes[sorted[i]] = strings.count() - 1L;
        }
        return new Dictionary(strings, codes);
    }

    /** Replaces each index with its entry in the table. */
    static void lookUp(long[] table, long[] indexes, int size) {
        for (int row = 0; row < size; row++) {
            indexes[row] = table[(int) indexes[row]];
        }
    }
}
