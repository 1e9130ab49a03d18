package dev.basalt.columnar.encoding;

import dev.basalt.columnar.encoding.ZstdStrings.Effort;
import dev.basalt.scan.ByteStrings;
import java.util.BitSet;

/** Chooses among the encodings of byte strings. */
final class StringEncodings {
    /** Shorter values are not worth opening a frame for. */
    private static final int MIN_ZSTD_MEAN_BYTES = 32;
    /** A search would open a frame at most of its steps. */
    private static final int MIN_SEARCHED_ZSTD_MEAN_BYTES = 1024;

    private static final double ZSTD_SHARE_OF_PLAIN = 0.8;
    /** A dictionary also speeds up filters and grouping, so it is given up only for a large saving. */
    private static final double ZSTD_SHARE_OF_DICTIONARY = 0.4;

    /** Dense frames make a get several times slower, so they must be clearly smaller than light ones. */
    private static final double DENSE_SHARE_OF_LIGHT = 0.8;

    private StringEncodings() {}

    static byte[] best(ByteStrings values, BitSet nulls, boolean searched) {
        byte[] dictionary = StringDictionary.encode(values, nulls);
        if (dictionary != null && dictionary[0] == Encoding.CONSTANT.tag()) {
            return dictionary;
        }
        byte[] plain = PlainStrings.encode(values, nulls);
        byte[] best = LongEncodings.smaller(plain, dictionary, 1);
        int meanBytes = Math.min(best.length, values.offset(values.count())) / (values.count() - nulls.cardinality());
        if (meanBytes < (searched ? MIN_SEARCHED_ZSTD_MEAN_BYTES : MIN_ZSTD_MEAN_BYTES)) {
            return best;
        }
        double share = best[0] == Encoding.PLAIN.tag() ? ZSTD_SHARE_OF_PLAIN : ZSTD_SHARE_OF_DICTIONARY;
        long light = ZstdStrings.estimateBytes(values, Effort.LIGHT);
        long dense = ZstdStrings.estimateBytes(values, Effort.DENSE);
        Effort effort = dense < DENSE_SHARE_OF_LIGHT * light ? Effort.DENSE : Effort.LIGHT;
        return (effort == Effort.DENSE ? dense : light) < share * best.length
                ? LongEncodings.smaller(best, ZstdStrings.encode(values, effort), share)
                : best;
    }
}
