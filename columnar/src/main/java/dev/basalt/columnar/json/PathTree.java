package dev.basalt.columnar.json;

import dev.basalt.core.io.ByteReader;
import dev.basalt.core.io.ByteWriter;
import dev.basalt.model.ColumnType;
import dev.basalt.model.JsonPath;
import java.util.List;
import java.util.Objects;

/** The common paths of a stripe's documents. It numbers the parts that they are split into. */
public final class PathTree {
    /** The part of each document's {@link Shape}. It is null for a value that is kept whole. */
    public static final int SHAPES = 0;

    /** The part of what no column holds: a whole value, or the pieces that a shape names, each after its length. */
    public static final int REST = 1;

    /** The parts from here on are the columns of paths, each before its children's. */
    public static final int FIRST_COLUMN = 2;

    /** A shape names a part in one byte. */
    static final int MAX_COLUMNS = 256 - FIRST_COLUMN;

    private final PathNode root;
    private final List<PathNode> withColumns;
    private final PathColumn[] columns;

    PathTree(PathNode root) {
        this.root = root;
        withColumns = root.all().filter(node -> node.column() != null).toList();
        columns = withColumns.stream().map(PathNode::column).toArray(PathColumn[]::new);
        Objects.checkIndex(columns.length, MAX_COLUMNS + 1);
        for (int i = 0; i < columns.length; i++) {
            withColumns.get(i).assign(FIRST_COLUMN + i, columns[i]);
        }
    }

    public static PathTree read(ByteReader in) {
        PathNode root = new PathNode(JsonPath.ROOT);
        root.read(in);
        return new PathTree(root);
    }

    public void write(ByteWriter out) {
        root.write(out);
    }

    PathNode root() {
        return root;
    }

    public int partCount() {
        return FIRST_COLUMN + columns.length;
    }

    public ColumnType stored(int part) {
        return part < FIRST_COLUMN ? ColumnType.BYTES : column(part).stored();
    }

    public PathColumn column(int part) {
        return columns[part - FIRST_COLUMN];
    }

    /** The name that people see. */
    public String name(int part) {
        return switch (part) {
            case SHAPES -> "(shapes)";
            case REST -> "(rest)";
            default -> withColumns.get(part - FIRST_COLUMN).path().toString();
        };
    }

    /** The type that people see, which is the one to read the part as. */
    public ColumnType shown(int part) {
        return part < FIRST_COLUMN
                ? ColumnType.BYTES
                : switch (column(part).type()) {
                    case LONG -> ColumnType.LONG;
                    case DECIMAL, DOUBLE -> ColumnType.DOUBLE;
                    case STRING -> ColumnType.TEXT;
                    case BOOLEAN -> ColumnType.BOOLEAN;
                    case MIXED -> ColumnType.JSON;
                };
    }

    /** The node of a path, or else of the longest start of it that has one. */
    public PathNode nearest(JsonPath path) {
        PathNode node = root;
        for (JsonPath.Step step : path.steps()) {
            PathNode child = node.children().get(step);
            if (child == null) {
                break;
            }
            node = child;
        }
        return node;
    }
}
