package dev.basalt.columnar.encoding;

import dev.basalt.core.Cache;
import dev.basalt.core.io.ByteWriter;
import dev.basalt.scan.ByteStrings;
import java.lang.foreign.MemorySegment;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** One column of a stripe, encoded by itself. {@link #relate} may then store it relative to another. */
public final class Draft {
    private static final byte[] NOTHING = {};

    final BitSet nulls;
    final boolean isKey;
    final Cascade cascade;

    /** What each row gives, null or not. Null for strings. */
    final long @Nullable [] longs;

    /** Null if too many values are distinct, and for strings that are not a dictionary. */
    final @Nullable Distinct distinct;

    /** For strings, all but a dictionary's codes. */
    private final byte[] head;

    /** The longs or the codes. */
    private Offer numbers;

    /** How it is related to other columns, if it is. */
    private @Nullable Encoding relation;

    private Draft(
            BitSet nulls,
            boolean isKey,
            Cascade cascade,
            long @Nullable [] longs,
            @Nullable Distinct distinct,
            byte[] head,
            Offer numbers) {
        this.nulls = nulls;
        this.isKey = isKey;
        this.cascade = cascade;
        this.longs = longs;
        this.distinct = distinct;
        this.head = head;
        this.numbers = numbers;
    }

    /** At least one row is not null. It keeps {@code values}, and overwrites those of the null rows. */
    public static Draft ofLongs(long[] values, BitSet nulls, boolean floating, boolean isKey, Aim aim) {
        Cascade cascade = Cascade.of(aim, floating);
        Distinct distinct = Distinct.of(Cascade.fillGaps(values, nulls));
        return new Draft(nulls, isKey, cascade, values, distinct, NOTHING, cascade.offer(values, distinct));
    }

    /** At least one row is not null, and null rows hold empty strings. */
    public static Draft ofStrings(ByteStrings values, BitSet nulls, boolean isKey, Aim aim) {
        Cascade cascade = Cascade.of(aim, false).forCodes();
        StringEncodings strings = new StringEncodings(aim, isKey);
        DistinctStrings distinct = DistinctStrings.of(values, nulls);
        byte[] whole;
        if (distinct == null) {
            whole = strings.encode(values, nulls);
        } else if (distinct.entries().count() == 1) {
            whole = StringDictionary.encodeConstant(distinct.entries());
        } else {
            byte[] head = StringDictionary.encodeEntries(distinct.entries(), values.count(), strings);
            Offer codes = cascade.offer(distinct.places().wideCodes(), null);
            whole = strings.beatDictionary(
                    values, nulls, distinct.entries().count(), head.length + codes.bytes().length);
            if (whole == null) {
                return new Draft(nulls, isKey, cascade, null, distinct.places(), head, codes);
            }
        }
        return new Draft(nulls, isKey, cascade, null, null, whole, new Offer(NOTHING, 0));
    }

    /** Stores columns relative to others where that pays. A column's number is its index; one of only nulls is null. */
    public static void relate(@Nullable Draft[] columns) {
        ColumnGroups.find(columns);
        Differences.find(columns);
    }

    /** The encoded values. */
    public byte[] bytes() {
        return numbers.bytes().length == 0
                ? head
                : new ByteWriter(head.length + numbers.bytes().length)
                        .raw(head)
                        .raw(numbers.bytes())
                        .toArray();
    }

    /** How it is related to other columns, or else its outermost encoding. */
    public Encoding encoding() {
        return relation != null ? relation : Encoding.of(head.length > 0 ? head[0] : numbers.bytes()[0]);
    }

    /** Its {@link StringValues#bulkBytes()}, or 0 for longs. */
    public int bulkBytes(int rows) {
        return numbers.bytes().length > 0
                ? 0
                : StringValues.read(MemorySegment.ofArray(head), rows, ChunkContext.alone(new Cache(0)), PageCheck.NONE)
                        .bulkBytes();
    }

    Offer numbers() {
        return numbers;
    }

    /** Whether other columns may still change how it is stored. Gets search the key columns, so those stay direct. */
    boolean isFree() {
        return !isKey && relation == null;
    }

    void relate(Encoding how, Offer replacement) {
        relation = how;
        numbers = replacement;
    }
}
