package dev.basalt.columnar.encoding;

import dev.basalt.core.io.ByteWriter;
import dev.basalt.scan.ByteStrings;

/** Stands on one row of some {@link StringValues} at a time, for one thread. */
public abstract class StringReader {
    /** A reader that has had to check pages this often is a scan, which gains from read-ahead. */
    private static final int CHECKS_WITHOUT_READ_AHEAD = 12;

    private int checks;

    protected StringReader() {}

    /** Call this before reading any of the bulk. */
    final void check(PageCheck pages, int from, int length) {
        if (pages.check(from, length, checks < CHECKS_WITHOUT_READ_AHEAD)) {
            checks++;
        }
    }

    /** Moves to a row, and returns the length of its string. Nothing is decompressed yet. */
    public abstract int seek(int row);

    /** Copies {@code length} bytes of the current string, starting {@code from} bytes into it. */
    public abstract void copy(int from, byte[] target, int targetOffset, int length);

    /** Moves to a row, and compares its string with the given one. */
    public abstract int compare(int row, byte[] other, int offset, int length);

    /** As {@link Span#search}, for the rows that hold a string among some whose strings ascend. */
    public long find(byte[] value, int offset, int length, long within, boolean distinct) {
        return Span.search(within, distinct, row -> compare(row, value, offset, length));
    }

    /** Adds a row's string to {@code out}, and returns its length. */
    public final int append(int row, ByteWriter out) {
        int length = seek(row);
        int at = out.extend(length);
        copy(0, out.array(), at, length);
        return length;
    }

    /** Adds a row's string to others of the same sequence, and returns its index. */
    public final int append(int row, ByteStrings out) {
        int length = seek(row);
        int index = extend(out, length);
        copy(0, out.array(), out.offset(index), length);
        return index;
    }

    /** Makes room for one more string of a sequence, and returns its index. */
    static int extend(ByteStrings out, int length) {
        Sections.require(length <= StringValues.MAX_BYTES - out.offset(out.count()), "strings that fit in a chunk");
        return out.extend(length);
    }

    /** Adds the strings of a vector's selected rows to {@code out}, in order. Slot {@code s} is bit {@code s % 64} of word {@code s / 64}. */
    public void appendSelected(int vector, long[] selection, ByteStrings out) {
        for (int word = 0; word < selection.length; word++) {
            for (long bits = selection[word]; bits != 0; bits &= bits - 1) {
                append(Vectors.firstRow(vector) + word * Long.SIZE + Long.numberOfTrailingZeros(bits), out);
            }
        }
    }
}
