package dev.basalt.model;

import java.util.Arrays;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * The keys from {@link #start()}, inclusive, to {@link #end()}, exclusive, compared as unsigned bytes.
 *
 * <p>The factories copy their arguments. The accessors lend the range's own arrays, which must not be changed.
 */
public final class KeyRange {
    private static final byte[] LEAST = {};
    private static final KeyRange ALL = new KeyRange(LEAST, null);

    private final byte[] start;
    private final byte @Nullable [] end;

    private KeyRange(byte[] start, byte @Nullable [] end) {
        this.start = start;
        this.end = end;
    }

    public static KeyRange all() {
        return ALL;
    }

    public static KeyRange from(byte[] start) {
        return new KeyRange(start.clone(), null);
    }

    public static KeyRange before(byte[] end) {
        return new KeyRange(LEAST, end.clone());
    }

    /** A null {@code end} means no upper bound. The range is empty unless {@code start} sorts before {@code end}. */
    public static KeyRange between(byte[] start, byte @Nullable [] end) {
        return new KeyRange(start.clone(), end == null ? null : end.clone());
    }

    /** From {@code first} to {@code last}, both inclusive. */
    public static KeyRange closed(byte[] first, byte[] last) {
        return new KeyRange(first.clone(), Arrays.copyOf(last, last.length + 1));
    }

    /** Every key that begins with {@code prefix}. */
    public static KeyRange prefix(byte[] prefix) {
        for (int last = prefix.length - 1; last >= 0; last--) {
            if (prefix[last] != (byte) 0xFF) {
                byte[] end = Arrays.copyOf(prefix, last + 1);
                end[last]++;
                return new KeyRange(prefix.clone(), end);
            }
        }
        return from(prefix);
    }

    /** The empty key is the least of all, so every range has a start. */
    public byte[] start() {
        return start;
    }

    /** Null when the range has no upper bound. */
    public byte @Nullable [] end() {
        return end;
    }

    public boolean isEmpty() {
        return endsBy(start, start.length);
    }

    public boolean contains(byte[] key) {
        return !startsAfter(key, key.length) && !endsBy(key, key.length);
    }

    /** Whether the key in the first {@code length} bytes lies below this range. */
    public boolean startsAfter(byte[] key, int length) {
        return Arrays.compareUnsigned(start, 0, start.length, key, 0, length) > 0;
    }

    /** Whether the key in the first {@code length} bytes lies above this range. */
    public boolean endsBy(byte[] key, int length) {
        return end != null && Arrays.compareUnsigned(end, 0, end.length, key, 0, length) <= 0;
    }

    public boolean encloses(KeyRange other) {
        return !startsAfter(other.start, other.start.length) && !other.endsAfter(this);
    }

    public boolean overlaps(KeyRange other) {
        return !intersect(other).isEmpty();
    }

    /** The keys in both ranges, which may be none. */
    public KeyRange intersect(KeyRange other) {
        return new KeyRange(
                startsAfter(other.start, other.start.length) ? start : other.start, endsAfter(other) ? other.end : end);
    }

    /** The least range that encloses both. */
    public KeyRange span(KeyRange other) {
        return new KeyRange(
                startsAfter(other.start, other.start.length) ? other.start : start, endsAfter(other) ? end : other.end);
    }

    private boolean endsAfter(KeyRange other) {
        return other.end != null && !endsBy(other.end, other.end.length);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof KeyRange that && Arrays.equals(start, that.start) && Arrays.equals(end, that.end);
    }

    @Override
    public int hashCode() {
        return 31 * Arrays.hashCode(start) + Arrays.hashCode(end);
    }

    @Override
    public String toString() {
        HexFormat hex = HexFormat.of();
        return "[" + hex.formatHex(start) + ", " + (end == null ? "end" : hex.formatHex(end)) + ")";
    }
}
