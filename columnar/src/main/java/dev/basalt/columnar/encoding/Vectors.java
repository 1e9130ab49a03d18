package dev.basalt.columnar.encoding;

/** The groups of 1,024 rows in which values are packed, described and scanned. Only the last may be shorter. */
public final class Vectors {
    public static final int SHIFT = 10;
    public static final int ROWS = 1 << SHIFT;
    /** The length of a bitmap of one vector's rows. */
    public static final int WORDS = ROWS / Long.SIZE;

    private Vectors() {}

    public static int count(int rows) {
        return Math.ceilDiv(rows, ROWS);
    }

    public static int of(int row) {
        return row >> SHIFT;
    }

    public static int firstRow(int vector) {
        return vector << SHIFT;
    }

    /** The row's place in its vector. */
    public static int slot(int row) {
        return row & (ROWS - 1);
    }

    /** How many of {@code rows} rows lie in this vector. */
    public static int size(int vector, int rows) {
        return Math.min(ROWS, rows - firstRow(vector));
    }

    /** The row after the vector's last. */
    public static int endRow(int vector, int rows) {
        return Math.min(rows, firstRow(vector + 1));
    }
}
