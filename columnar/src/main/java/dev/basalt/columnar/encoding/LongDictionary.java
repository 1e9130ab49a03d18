package dev.basalt.columnar.encoding;

import org.jspecify.annotations.Nullable;

/**
 * Few distinct longs, spread too widely to pack well.
 *
 * <pre>
 * tag:1  size:4  length:4  the entries, ascending, as longs  the codes, as longs
 * </pre>
 */
public final class LongDictionary implements LongValues, Dictionary {
    private final LongTable entries;
    private final LongValues codes;
    private final int rows;

    LongDictionary(Sections in, int rows) {
        this.entries = LongTable.read(in, rows);
        this.codes = in.last().longs(rows);
        this.rows = rows;
    }

    static byte[] encode(Distinct distinct, Cascade inner) {
        return LongTable.write(distinct.values(), distinct.codes().length, inner, Encoding.DICTIONARY.begin())
                .raw(inner.forCodes().encode(distinct.wideCodes()))
                .toArray();
    }

    @Override
    public int size() {
        return entries.size();
    }

    @Override
    public LongValues codes() {
        return codes;
    }

    /** The entries, in an array that is lent. */
    public long[] entries() {
        return entries.all();
    }

    /** The span of the one code that stands for this value, or the empty span at which it would lie. */
    public long codeOf(long value) {
        return Span.search(Span.of(0, size()), true, code -> Long.compare(entries.get(code), value));
    }

    @Override
    public long get(int row) {
        return entries.get(codes.get(row));
    }

    @Override
    public void decode(int vector, long[] out, long[] scratch) {
        codes.decode(vector, out, scratch);
        entries.lookUp(out, Vectors.size(vector, rows));
    }

    @Override
    public @Nullable PackedLongs packed() {
        return codes.packed();
    }
}
