package dev.basalt.columnar.encoding;

import org.jspecify.annotations.Nullable;

/**
 * One of several columns whose values go together, such as a route's ends and its length. Each combination has a code,
 * and each column a table of its value for each code. One column, the owner, stores the codes for them all.
 *
 * <pre>
 * owner      tag:1  size:4  length:4  the table, as longs  the codes, as longs
 * follower   tag:1  size:4  length:4  the table, as longs  owner:4
 * </pre>
 *
 * If a text column alone decides the others, it stays an ordinary dictionary, and they use its codes.
 */
final class LookupLongs implements LongValues {
    private final LongTable table;
    private final LongValues codes;
    private final boolean isOwner;
    private final int rows;

    private LookupLongs(LongTable table, LongValues codes, boolean isOwner, int rows) {
        this.table = table;
        this.codes = codes;
        this.isOwner = isOwner;
        this.rows = rows;
    }

    static LookupLongs readOwner(Sections in, int rows) {
        return new LookupLongs(LongTable.read(in, rows), in.last().longs(rows), true, rows);
    }

    static LookupLongs readFollower(Sections in, int rows) {
        LongTable table = LongTable.read(in, rows);
        LongValues owner = in.context().leanOn(in.number(0, Integer.MAX_VALUE), Encoding.LOOKUP);
        return new LookupLongs(table, owner instanceof LookupLongs shared ? shared.codes : owner, false, rows);
    }

    static byte[] encodeOwner(long[] table, long[] codes, Cascade inner) {
        return LongTable.write(table, codes.length, inner, Encoding.SHARED_CODES.begin())
                .raw(inner.forCodes().encode(codes))
                .toArray();
    }

    static byte[] encodeFollower(long[] table, int rows, int owner, Cascade inner) {
        return LongTable.write(table, rows, inner, Encoding.LOOKUP.begin())
                .fixedInt(owner)
                .toArray();
    }

    @Override
    public long get(int row) {
        return table.get(codes.get(row));
    }

    @Override
    public void decode(int vector, long[] out, long[] scratch) {
        codes.decode(vector, out, scratch);
        table.lookUp(out, Vectors.size(vector, rows));
    }

    @Override
    public @Nullable PackedLongs packed() {
        return isOwner ? codes.packed() : null;
    }
}
