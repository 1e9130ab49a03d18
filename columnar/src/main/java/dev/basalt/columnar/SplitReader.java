package dev.basalt.columnar;

import dev.basalt.columnar.encoding.LongValues;
import dev.basalt.columnar.encoding.StringDictionary;
import dev.basalt.columnar.encoding.StringReader;
import dev.basalt.columnar.json.PathColumn;
import dev.basalt.columnar.json.PathTree;
import dev.basalt.columnar.json.Shape;
import dev.basalt.core.io.ByteReader;
import dev.basalt.core.io.ByteWriter;
import dev.basalt.core.row.Cells;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Puts split documents together again, and passes whole values through. */
final class SplitReader extends StringReader implements Shape.Filling {
    private static final int FIRST_BUFFER_BYTES = 512;

    private final SplitValues parts;
    private final @Nullable StringReader[] readers;
    private final Cells lent = new Cells(1);
    private final ByteWriter document = new ByteWriter(FIRST_BUFFER_BYTES);
    private final ByteWriter shape = new ByteWriter(0);
    private final ByteWriter rest = new ByteWriter(0);
    private @Nullable ByteReader pieces;
    private int row;
    private boolean isWhole;

    @SuppressWarnings("UnusedVariable") // See Chunks.fetch.
    private long fetched;

    SplitReader(SplitValues parts) {
        this.parts = parts;
        this.readers = new StringReader[parts.count()];
    }

    @Override
    public int seek(int wanted) {
        row = wanted;
        document.clear();
        Chunk shapes = parts.chunk(PathTree.SHAPES);
        isWhole = shapes.isNull(row);
        if (isWhole) {
            // A null cell has no parts, and what it reads as means nothing.
            isWhole = !parts.chunk(PathTree.REST).isNull(row);
            return isWhole ? reader(PathTree.REST).seek(row) : 0;
        }
        fetched = parts.fetch(row);
        pieces = null;
        if (lend(shapes)) {
            Shape.fill(lent.array(0), lent.offset(0), lent.length(0), this, document);
        } else {
            shape.clear();
            reader(PathTree.SHAPES).append(row, shape);
            Shape.fill(shape.array(), 0, shape.length(), this, document);
        }
        return document.length();
    }

    /** Adds the JSON that one column has for a row. */
    void appendCell(int wanted, int part, ByteWriter out) {
        row = wanted;
        write(part, parts.paths().column(part).places(), out);
    }

    @Override
    public void write(int part, int places, ByteWriter out) {
        if (out.length() > StripeWriter.MAX_VALUE_BYTES) {
            throw new IllegalArgumentException("expected a shorter document");
        } else if (part == PathTree.REST) {
            Shape.copyNext(pieces(), rest.array(), out);
            return;
        }
        PathColumn column = parts.paths().column(part);
        Chunk chunk = parts.chunk(part);
        LongValues longs = chunk.longs();
        if (chunk.isNull(row)) {
            PathColumn.writeNull(out);
        } else if (longs != null) {
            column.writeNumber(longs.get(row), places, out);
        } else if (lend(chunk)) {
            column.write(lent, 0, places, out);
        } else {
            column.writeQuote(out);
            reader(part).append(row, out);
            column.writeQuote(out);
        }
    }

    private ByteReader pieces() {
        if (pieces == null) {
            rest.clear();
            reader(PathTree.REST).append(row, rest);
            pieces = new ByteReader(rest.array(), 0, rest.length());
        }
        return pieces;
    }

    private boolean lend(Chunk chunk) {
        return chunk.strings() instanceof StringDictionary coded && coded.lend(row, lent, 0);
    }

    private StringReader reader(int part) {
        StringReader reader = readers[part];
        if (reader == null) {
            reader = parts.chunk(part).strings().reader();
            readers[part] = reader;
        }
        return reader;
    }

    @Override
    public void copy(int from, byte[] target, int targetOffset, int length) {
        if (isWhole) {
            reader(PathTree.REST).copy(from, target, targetOffset, length);
        } else {
            System.arraycopy(document.array(), from, target, targetOffset, length);
        }
    }

    @Override
    public int compare(int wanted, byte[] other, int offset, int length) {
        int own = seek(wanted);
        return isWhole
                ? reader(PathTree.REST).compare(wanted, other, offset, length)
                : Arrays.compareUnsigned(document.array(), 0, own, other, offset, offset + length);
    }
}
