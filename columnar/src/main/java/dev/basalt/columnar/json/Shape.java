package dev.basalt.columnar.json;

import dev.basalt.core.io.ByteReader;
import dev.basalt.core.io.ByteWriter;

/**
 * A document's text with holes in it. A hole names a column, whose value goes there, or the rest, whose next piece does.
 *
 * <pre>
 * for each hole (length:varint  the text before it  part:1  places:1)  length:varint  the text after the last
 * </pre>
 */
public final class Shape {
    /** One row's values. */
    public interface Filling {
        /** Writes the value that a column has, or the next piece of the rest. */
        void write(int part, int places, ByteWriter out);
    }

    private Shape() {}

    /** Adds a stretch of text to a shape, or a piece to a rest. */
    static void addText(byte[] document, int from, int to, ByteWriter out) {
        out.unsigned(to - from).raw(document, from, to - from);
    }

    static void addHole(int part, int places, ByteWriter shape) {
        shape.fixedByte(part).fixedByte(places);
    }

    /** Moves the next stretch of text, or piece of a rest, to {@code out}. */
    public static void copyNext(ByteReader in, byte[] array, ByteWriter out) {
        int length = in.count();
        out.raw(array, in.skip(length), length);
    }

    /** Adds the document to {@code out}. */
    public static void fill(byte[] shape, int offset, int length, Filling filling, ByteWriter out) {
        ByteReader in = new ByteReader(shape, offset, length);
        copyNext(in, shape, out);
        while (in.remaining() > 0) {
            filling.write(in.fixedByte(), in.fixedByte(), out);
            copyNext(in, shape, out);
        }
    }
}
