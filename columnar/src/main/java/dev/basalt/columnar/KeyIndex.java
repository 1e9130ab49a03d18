package dev.basalt.columnar;

import dev.basalt.columnar.encoding.SharedPrefix;
import dev.basalt.scan.ByteStrings;
import java.util.Arrays;
import java.util.BitSet;

/** The first key of every vector in a file, in order. */
final class KeyIndex {
    private final ByteStrings keys;
    private final byte[] prefix;
    /** Most steps of a search read only this one array. */
    private final long[] heads;

    KeyIndex(ByteStrings keys) {
        this.keys = keys;
        prefix = SharedPrefix.of(keys, new BitSet(), 0, keys.count());
        heads = new long[keys.count()];
        for (int i = 0; i < heads.length; i++) {
            heads[i] = StringHeads.of(keys.array(), keys.offset(i) + prefix.length, keys.offset(i + 1));
        }
    }

    byte[] key(int entry) {
        return Arrays.copyOfRange(keys.array(), keys.offset(entry), keys.offset(entry + 1));
    }

    /** As {@link Arrays#binarySearch(long[], long)}. */
    int search(byte[] key) {
        int order = Arrays.compareUnsigned(prefix, 0, prefix.length, key, 0, Math.min(key.length, prefix.length));
        if (order != 0) {
            return order > 0 ? ~0 : ~heads.length;
        }
        long head = StringHeads.of(key, prefix.length, key.length);
        int low = 0;
        int high = heads.length;
        while (low < high) {
            int middle = (low + high) >>> 1;
            order = heads[middle] != head
                    ? Long.compare(heads[middle], head)
                    : Arrays.compareUnsigned(
                            keys.array(), keys.offset(middle), keys.offset(middle + 1), key, 0, key.length);
            if (order == 0) {
                return middle;
            } else if (order < 0) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return ~low;
    }
}
