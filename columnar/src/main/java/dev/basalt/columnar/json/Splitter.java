package dev.basalt.columnar.json;

import dev.basalt.core.io.ByteReader;
import dev.basalt.core.io.ByteWriter;
import dev.basalt.core.json.JsonScanner;
import dev.basalt.core.row.Cells;
import dev.basalt.core.row.Decimals;
import dev.basalt.core.row.NumberText;
import dev.basalt.core.row.Values;
import dev.basalt.model.JsonField;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Splits a stripe's values along a tree of paths, one at a time, and notes in the tree what it meets. */
public final class Splitter {
    private static final int MAX_SHAPES = 4096;
    private static final int MAX_BYTES_OF_ALL_SHAPES = 1 << 20;

    private final PathTree paths;
    private final Cells parts;
    private final JsonScanner scanner = new JsonScanner();
    private final NumberText number = new NumberText();
    private final ByteWriter shape = new ByteWriter();
    private final ByteWriter rest = new ByteWriter();
    private final ByteWriter rebuilt = new ByteWriter();
    private final Set<ByteBuffer> shapes = new HashSet<>();
    private ByteBuffer lastShape = ByteBuffer.allocate(0);
    private int shapeBytes;
    private int refused;

    /** How many containers have been entered. */
    private int visits;

    // The document in hand.
    private final List<PathNode> filled = new ArrayList<>();
    private byte[] document = {};
    private int textFrom;
    private boolean repeatsKey;

    public Splitter(PathTree paths) {
        this.paths = paths;
        this.parts = new Cells(paths.partCount());
    }

    /** How many documents were kept whole because there were too many shapes. */
    public int refused() {
        return refused;
    }

    /** The parts of a valid object or array, lent until the next call. */
    public Cells split(byte[] array, int offset, int length) {
        clear();
        document = array;
        textFrom = offset;
        scanner.start(array, offset, length);
        cutInside(paths.root());
        Shape.addText(array, textFrom, offset + length, shape);
        if (filled.isEmpty() || repeatsKey || !rebuilds(offset, length) || !admitShape()) {
            filled.forEach(node -> node.note(PathNode.Fact.STRAYS));
            return whole(array, offset, length);
        }
        parts.setBytes(PathTree.SHAPES, shape.array(), 0, shape.length());
        if (rest.length() > 0) {
            parts.setBytes(PathTree.REST, rest.array(), 0, rest.length());
        }
        return parts;
    }

    /** The parts of any other value. */
    public Cells whole(byte[] array, int offset, int length) {
        clear();
        parts.setBytes(PathTree.REST, array, offset, length);
        return parts;
    }

    private void clear() {
        filled.forEach(node -> parts.setNull(node.number()));
        filled.clear();
        parts.setNull(PathTree.SHAPES);
        parts.setNull(PathTree.REST);
        shape.clear();
        rest.clear();
        repeatsKey = false;
    }

    private void cutInside(PathNode container) {
        container.note(PathNode.Fact.CONTAINERS);
        boolean inObject = scanner.peek() == '{';
        PathNode previous = null;
        int index = -1;
        int visit = ++visits;
        // Neighbours that are rare make one piece.
        int rareFrom = -1;
        int rareTo = -1;
        for (boolean more = scanner.enter(); more; more = scanner.next(inObject)) {
            int from = scanner.position();
            if (inObject) {
                scanner.key();
            } else {
                index++;
            }
            PathNode node = container.child(scanner, index, previous);
            if (node == null) {
                container.note(PathNode.Fact.RARE_CHILDREN);
                scanner.skipValue();
                rareFrom = rareFrom < 0 ? from : rareFrom;
                rareTo = scanner.position();
                continue;
            }
            cutPiece(rareFrom, rareTo);
            rareFrom = -1;
            repeatsKey |= !node.meet(visit);
            cut(node);
            previous = node;
        }
        cutPiece(rareFrom, rareTo);
    }

    private void cut(PathNode node) {
        int first = scanner.peek();
        if (JsonScanner.opensContainer(first)) {
            cutInside(node);
            return;
        }
        int from = scanner.position();
        scanner.skipValue();
        int to = scanner.position();
        PathColumn column = node.column();
        if (first == 'n') {
            // A null in a column is a hole like any other, or each mix of nulls would need a shape of its own.
            if (column != null) {
                cutHole(from, to, node.number(), column.places());
            }
        } else if (column != null && store(node, column, from, to)) {
            filled.add(node);
        } else {
            node.note(PathNode.Fact.STRAYS);
            cutPiece(from, to);
        }
    }

    /** Moves a scalar to its column, or returns false if it does not fit. */
    private boolean store(PathNode node, PathColumn column, int from, int to) {
        JsonField.Kind kind = JsonField.Kind.startingWith(document[from]);
        return switch (column.type()) {
            case LONG, DECIMAL, DOUBLE -> kind == JsonField.Kind.NUMBER && storeNumber(node, column, from, to);
            case STRING -> kind == JsonField.Kind.STRING && storeText(node, from, to, 1);
            case BOOLEAN -> kind == JsonField.Kind.BOOLEAN && storeText(node, from, to, 0);
            case MIXED -> storeText(node, from, to, 0);
        };
    }

    private boolean storeText(PathNode node, int from, int to, int quote) {
        if (quote > 0 && scanner.wasEscaped()) {
            node.note(PathNode.Fact.ESCAPES);
        }
        parts.setBytes(node.number(), document, from + quote, to - from - 2 * quote);
        cutHole(from, to, node.number(), 0);
        return true;
    }

    private boolean storeNumber(PathNode node, PathColumn column, int from, int to) {
        int written = PathColumn.placesOf(document, from, to);
        boolean isLong = column.type() == PathColumn.Type.LONG;
        if (written < 0
                || !(isLong
                        ? number.readLong(document, from, to - from)
                        : number.readDouble(document, from, to - from))) {
            return false;
        }
        long stored = column.type() == PathColumn.Type.DECIMAL
                ? Math.round(Values.fromSortable(number.stored()) * Decimals.powerOfTen(column.scale()))
                : number.stored();
        int places = written > column.places() && document[to - 1] != '0' ? column.places() : written;
        rebuilt.clear();
        column.writeNumber(stored, places, rebuilt);
        if (!isRebuilt(from, to)) {
            return false;
        }
        if (places != column.places()) {
            node.note(PathNode.Fact.OWN_PLACES);
        }
        parts.setNumber(node.number(), stored);
        cutHole(from, to, node.number(), places);
        return true;
    }

    private void cutPiece(int from, int to) {
        if (from >= 0) {
            Shape.addText(document, from, to, rest);
            cutHole(from, to, PathTree.REST, 0);
        }
    }

    private void cutHole(int from, int to, int part, int places) {
        Shape.addText(document, textFrom, from, shape);
        Shape.addHole(part, places, shape);
        textFrom = to;
    }

    /** Whether the parts give back the very bytes of the document. */
    private boolean rebuilds(int offset, int length) {
        ByteReader pieces = new ByteReader(rest.array(), 0, rest.length());
        rebuilt.clear();
        Shape.fill(
                shape.array(),
                0,
                shape.length(),
                (part, places, out) -> {
                    if (part == PathTree.REST) {
                        Shape.copyNext(pieces, rest.array(), out);
                    } else {
                        paths.column(part).write(parts, part, places, out);
                    }
                },
                rebuilt);
        return isRebuilt(offset, offset + length);
    }

    private boolean isRebuilt(int from, int to) {
        return Arrays.equals(rebuilt.array(), 0, rebuilt.length(), document, from, to);
    }

    private boolean admitShape() {
        ByteBuffer wanted = ByteBuffer.wrap(shape.array(), 0, shape.length());
        if (wanted.equals(lastShape)) {
            return true;
        }
        ByteBuffer copy = ByteBuffer.wrap(Arrays.copyOf(shape.array(), shape.length()));
        if (!shapes.contains(copy)) {
            if (shapes.size() == MAX_SHAPES || shapeBytes + shape.length() > MAX_BYTES_OF_ALL_SHAPES) {
                refused++;
                return false;
            }
            shapes.add(copy);
            shapeBytes += shape.length();
        }
        lastShape = copy;
        return true;
    }
}
