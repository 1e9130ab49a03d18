package dev.basalt.columnar.encoding;

import dev.basalt.columnar.encoding.ZstdStrings.Effort;
import dev.basalt.scan.ByteStrings;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Chooses among the encodings of byte strings.
 *
 * @param searched whether gets will search the values, as they do a key's
 */
record StringEncodings(Aim aim, boolean searched) {
    /** In bits a row, for rebuilding a string before it can be read. */
    private static final double PRICE_BITS = 16;

    /** A search rebuilds several strings. */
    private static final double SEARCHED_PRICE_BITS = 48;

    /** Scans rebuild a dictionary's entries only once, and so do gets if they are many. */
    private static final double ENTRIES_PRICE_BITS = 2;

    /** Long strings take long to rebuild, so the price is at least this share of their bytes. */
    private static final double PRICE_SHARE = 0.2;

    /** Shorter values are not worth opening a frame for. */
    private static final int MIN_ZSTD_MEAN_BYTES = 32;

    /** A search would open a frame at most of its steps. */
    private static final int MIN_SEARCHED_ZSTD_MEAN_BYTES = 1024;

    private static final double ZSTD_SHARE_OF_PLAIN = 0.8;

    /** Dense frames make a get several times slower, so they must be clearly smaller than light ones. */
    private static final double DENSE_SHARE_OF_LIGHT = 0.8;

    /** Strings that are used this often stay a dictionary, whose codes speed up filters and grouping. */
    private static final int USES_THAT_KEEP_A_DICTIONARY = 6;

    private static final double SHARE_OF_DICTIONARY = 0.7;

    /** In any way but as a dictionary. */
    byte[] encode(ByteStrings values, BitSet nulls) {
        return encode(values, nulls, aim.price(searched ? SEARCHED_PRICE_BITS : PRICE_BITS, values.count()));
    }

    /** The entries of a dictionary for so many rows. */
    byte[] encodeEntries(ByteStrings entries, int rows) {
        return encode(entries, new BitSet(), aim.price(searched ? SEARCHED_PRICE_BITS : ENTRIES_PRICE_BITS, rows));
    }

    /** What {@link #encode} gives, if that is better than a dictionary of so many entries and bytes. */
    byte @Nullable [] beatDictionary(ByteStrings values, BitSet nulls, int entries, int bytes) {
        if (entries * USES_THAT_KEEP_A_DICTIONARY <= values.count() - nulls.cardinality()) {
            return null;
        }
        byte[] rival = encode(values, nulls);
        return rival.length < (rival[0] == Encoding.PLAIN.tag() ? 1 : SHARE_OF_DICTIONARY) * bytes ? rival : null;
    }

    private byte[] encode(ByteStrings values, BitSet nulls, double leastPrice) {
        byte[] plain = PlainStrings.encode(values, nulls);
        double price = Math.max(leastPrice, aim.price(PRICE_SHARE * Byte.SIZE, plain.length));
        if (plain.length <= price) {
            return plain;
        }
        int meanBytes = Math.min(plain.length, values.offset(values.count())) / (values.count() - nulls.cardinality());
        boolean isLong = meanBytes >= (searched ? MIN_SEARCHED_ZSTD_MEAN_BYTES : MIN_ZSTD_MEAN_BYTES);
        ByteStrings blocks = FrontCodedStrings.blocks(values, nulls, plain.length - price);
        return blocks == null
                ? compress(values, nulls, plain, price, isLong)
                : FrontCodedStrings.wrap(
                        compress(blocks, new BitSet(), PlainStrings.encode(blocks, new BitSet()), price, isLong));
    }

    /** FSST or zstd frames, if either is worth its price, or else {@code plain}. */
    private static byte[] compress(ByteStrings values, BitSet nulls, byte[] plain, double price, boolean tryZstd) {
        FsstStrings.Trial fsst = plain.length > price ? FsstStrings.tryOn(values) : null;
        double size =
                fsst == null || fsst.estimatedBytes() + price >= plain.length ? plain.length : fsst.estimatedBytes();
        if (tryZstd) {
            long light = ZstdStrings.estimateBytes(values, Effort.LIGHT);
            long dense = ZstdStrings.estimateBytes(values, Effort.DENSE);
            Effort effort = dense < DENSE_SHARE_OF_LIGHT * light ? Effort.DENSE : Effort.LIGHT;
            double limit = Math.min(size, ZSTD_SHARE_OF_PLAIN * plain.length);
            if ((effort == Effort.DENSE ? dense : light) < limit) {
                byte[] frames = ZstdStrings.encode(values, effort);
                if (frames.length < ZSTD_SHARE_OF_PLAIN * plain.length) {
                    return frames;
                }
            }
        }
        return fsst != null && size < plain.length
                ? new Offer(plain, 0)
                        .or(FsstStrings.encode(values, nulls, fsst.symbols()), price)
                        .bytes()
                : plain;
    }
}
