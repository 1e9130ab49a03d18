package dev.basalt.columnar;

import static java.util.Objects.requireNonNull;

import dev.basalt.columnar.encoding.Dictionary;
import dev.basalt.columnar.encoding.StringReader;
import dev.basalt.columnar.encoding.StringValues;
import dev.basalt.columnar.json.PathColumn;
import dev.basalt.columnar.json.PathNode;
import dev.basalt.columnar.json.PathTree;
import dev.basalt.core.Cache;
import dev.basalt.core.io.ByteWriter;
import dev.basalt.core.row.Cells;
import dev.basalt.core.row.FieldReader;
import dev.basalt.model.JsonField;
import dev.basalt.model.JsonField.Reading;
import dev.basalt.model.JsonPath;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Gets a scan one JSON field of one stripe. A path's own column serves as it lies when it holds all the field's values.
 * Otherwise the field is worked out into a chunk on the heap, from that column where it can be and by parsing where it
 * cannot, and kept in the cache.
 */
final class FieldChunks {
    /** A scan of less than this part of a stripe does not work out the rest for the sake of later ones. */
    private static final int NARROW_DIVISOR = 8;

    private final Stripe stripe;
    private final int column;
    private final JsonField field;
    private final Reading reading;
    private final @Nullable SplitValues split;

    /** Whether the path is of the sort that documents are split along. */
    private final boolean followsShapes;

    /** The path's node, if the documents are split and have it in common. */
    private final @Nullable PathNode node;

    /** Whether a value may lie in the rest, which holds whole documents and pieces of split ones. */
    private final boolean inRest;

    /** Whether a row may have a value that is neither in the path's column nor in the rest. */
    private final boolean inShapes;

    FieldChunks(Stripe stripe, int column, JsonField field) {
        this.stripe = stripe;
        this.column = column;
        this.field = field;
        reading = field.reading();
        split = stripe.split(column);
        List<JsonPath.Step> steps = field.path().steps();
        followsShapes = !steps.isEmpty()
                && steps.stream().noneMatch(step -> step instanceof JsonPath.Index(int index) && index < 0);
        if (split == null || !followsShapes) {
            node = null;
            inRest = true;
            inShapes = true;
            return;
        }
        PathNode nearest = split.paths().nearest(field.path());
        node = nearest.path().equals(field.path()) ? nearest : null;
        inRest = nearest.has(node == null ? PathNode.Fact.RARE_CHILDREN : PathNode.Fact.STRAYS);
        inShapes = switch (reading) {
            case KIND -> true;
            case JSON -> node != null;
            case TEXT, NOT_LONG, NOT_DOUBLE -> node != null && node.has(PathNode.Fact.CONTAINERS);
            case SCALAR, LONG, INT, DOUBLE -> false;
        };
    }

    /** A source that is right for rows {@code from} up to {@code to}. */
    ChunkSource source(int from, int to) {
        ChunkSource stored = inRest || inShapes ? null : stored();
        if (stored != null) {
            return stored;
        }
        Cache.Slots<Chunk> kept = stripe.fields().of(column, field);
        Chunk chunk = kept.get(0);
        if (chunk != null) {
            return ChunkSource.of(chunk, chunk.bytes());
        }
        boolean narrow = (to - from) * NARROW_DIVISOR < stripe.rows();
        Working working = new Working();
        chunk = narrow ? working.chunk(from, to) : working.chunk(0, stripe.rows());
        return ChunkSource.of(narrow ? chunk : kept.put(0, chunk, chunk.heapBytes()), working.bytesRead());
    }

    private @Nullable PathColumn pathColumn() {
        return node == null ? null : node.column();
    }

    /** The path's column, if it reads as the field with no more than a division. */
    private @Nullable ChunkSource stored() {
        ChunkSource nothing = ChunkSource.allNull(stripe.rows());
        PathColumn stored = pathColumn();
        if (node == null || stored == null) {
            return nothing;
        }
        ChunkSource source = requireNonNull(split).source(node.number());
        Zone zone = source.zone();
        return switch (stored.type()) {
            case LONG, DECIMAL, DOUBLE -> {
                boolean isLong = stored.type() == PathColumn.Type.LONG;
                yield switch (reading) {
                    case LONG -> isLong ? source : null;
                    case INT ->
                        isLong && zone.min() >= Integer.MIN_VALUE && zone.max() <= Integer.MAX_VALUE ? source : null;
                    case NOT_LONG -> isLong ? nothing : null;
                    case DOUBLE -> stored.type() == PathColumn.Type.DOUBLE ? source : source.asDoubles(stored.scale());
                    case NOT_DOUBLE -> nothing;
                    case JSON, TEXT, SCALAR, KIND -> null;
                };
            }
            case STRING, BOOLEAN ->
                (reading == Reading.TEXT || reading == Reading.SCALAR) && !node.has(PathNode.Fact.ESCAPES)
                        ? source
                        : null;
            case MIXED -> null;
        };
    }

    /** Works the field out, row by row. */
    private final class Working {
        private final Chunk values = stripe.chunk(column);
        private final FieldReader reader = new FieldReader(field);
        private final ByteWriter text = new ByteWriter();
        private final Cells cell = new Cells(1);
        private final @Nullable SplitReader cells = split == null ? null : new SplitReader(split);
        private @Nullable StringReader documents;

        /** The part that holds the path's column, or -1. The shapes alone know the places of some numbers. */
        private final int part = node == null
                        || node.column() == null
                        || (node.has(PathNode.Fact.OWN_PLACES) && reading != Reading.DOUBLE && reading != Reading.KIND)
                ? -1
                : node.number();

        /** A kind that neither the column nor the rest has a say in is the same for all rows of one shape. */
        private final Map<Long, Long> kindsByShape = new HashMap<>();

        Chunk chunk(int from, int to) {
            ChunkBuilder builder = new ChunkBuilder(field.type());
            for (int row = 0; row < stripe.rows(); row++) {
                cell.setNull(0);
                if (row >= from && row < to && !values.isNull(row)) {
                    read(row);
                }
                builder.add(cell, 0);
                if (builder.strings().offset(builder.strings().count()) > StringValues.MAX_BYTES) {
                    throw new IllegalArgumentException("expected fields that fit in a chunk");
                }
            }
            return builder.onHeap();
        }

        private void read(int row) {
            if (split == null || cells == null) {
                parse(row);
            } else if (part >= 0 && !split.chunk(part).isNull(row)) {
                text.clear();
                cells.appendCell(row, part, text);
                reader.convert(text.array(), 0, text.length(), cell, 0);
            } else if (part < 0 && pathColumn() != null) {
                parse(row);
            } else if (reading == Reading.KIND
                    && followsShapes
                    && split.chunk(PathTree.REST).isNull(row)) {
                readKind(row, split.chunk(PathTree.SHAPES).dictionary());
            } else if (inShapes || (inRest && !split.chunk(PathTree.REST).isNull(row))) {
                parse(row);
            }
        }

        private void readKind(int row, @Nullable Dictionary shapes) {
            long shape = shapes == null ? row : shapes.codes().get(row);
            cell.setNumber(0, kindsByShape.computeIfAbsent(shape, _ -> {
                parse(row);
                return cell.number(0);
            }));
        }

        private void parse(int row) {
            documents = documents == null ? values.strings().reader() : documents;
            text.clear();
            documents.append(row, text);
            reader.read(text.array(), 0, text.length(), cell, 0);
        }

        long bytesRead() {
            return documents != null || split == null
                    ? stripe.bytesRead(column)
                    : (part < 0 ? 0 : split.bytesRead(part)) + (inRest ? split.bytesRead(PathTree.REST) : 0);
        }
    }
}
