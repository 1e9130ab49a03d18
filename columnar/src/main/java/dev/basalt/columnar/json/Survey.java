package dev.basalt.columnar.json;

import dev.basalt.core.json.JsonScanner;
import dev.basalt.model.JsonPath;
import dev.basalt.scan.ByteStrings;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds which of a stripe's values are objects or arrays, and which paths they have in common. */
public final class Survey {
    /** A path that fewer documents have is rare in any stripe. */
    private static final int MIN_USES = 16;

    /** Later elements of an array are rare. */
    private static final int MAX_ELEMENTS = 8;

    private static final int MAX_KEY_CHARACTERS = 256;
    private static final int MAX_PATHS_COUNTED = 8192;
    private static final int MAX_PATHS_KEPT = 1024;

    /** Rows are visited this far apart, so that every kind of document is met before the count of paths is full. */
    private static final long PRIME_STRIDE = 1_000_003;

    /** A column is held with a cell for every row, so memory bounds their number: by the bytes, or at least this. */
    private static final int MIN_CELLS = 1 << 19;

    private static final int BYTES_PER_CELL = 4;

    private final ByteStrings values;
    private final JsonScanner scanner = new JsonScanner();
    private final BitSet documents = new BitSet();
    private final PathNode root = new PathNode(JsonPath.ROOT);
    private final List<Tally> tallies = new ArrayList<>();

    /** Null rows hold empty strings. */
    public Survey(ByteStrings values) {
        this.values = values;
        for (int row = 0; row < values.count(); row++) {
            if (opensContainer(row) && scanner.accepts(values.array(), values.offset(row), values.length(row))) {
                documents.set(row);
            }
        }
        for (int i = 0, rows = documents.cardinality() < MIN_USES ? 0 : values.count(); i < rows; i++) {
            int row = (int) (i * PRIME_STRIDE % rows);
            if (documents.get(row) && opensContainer(row)) {
                countInside(root);
            }
        }
    }

    /** Also starts the scanner on the row. */
    private boolean opensContainer(int row) {
        scanner.start(values.array(), values.offset(row), values.length(row));
        return JsonScanner.opensContainer(scanner.peek());
    }

    private void countInside(PathNode container) {
        boolean inObject = scanner.peek() == '{';
        PathNode previous = null;
        int index = -1;
        for (boolean more = scanner.enter(); more; more = scanner.next(inObject)) {
            if (inObject) {
                scanner.key();
            } else {
                index++;
            }
            PathNode node = index < MAX_ELEMENTS ? findOrAdd(container, index, previous) : null;
            if (node == null) {
                scanner.skipValue();
            } else {
                count(node);
                previous = node;
            }
        }
    }

    private @Nullable PathNode findOrAdd(PathNode container, int index, @Nullable PathNode previous) {
        PathNode node = container.child(scanner, index, previous);
        if (node != null
                || tallies.size() == MAX_PATHS_COUNTED
                || container.path().steps().size() == PathNode.MAX_DEPTH) {
            return node;
        }
        JsonPath.Step step = PathNode.step(scanner, index);
        if (step instanceof JsonPath.Key(String name) && name.length() > MAX_KEY_CHARACTERS) {
            return null;
        }
        node = container.addChild(step);
        node.assign(tallies.size(), null);
        tallies.add(new Tally());
        return node;
    }

    private void count(PathNode node) {
        tally(node).addUse();
        if (JsonScanner.opensContainer(scanner.peek())) {
            countInside(node);
            return;
        }
        int from = scanner.position();
        scanner.skipValue();
        tally(node).addScalar(values.array(), from, scanner.position());
    }

    private Tally tally(PathNode node) {
        return tallies.get(node.number());
    }

    /** Whether a value is a valid object or array. */
    public boolean isDocument(int row) {
        return documents.get(row);
    }

    /** The paths that at least a share of the documents have, or null if none of them would have a column. */
    public @Nullable PathTree paths(double share) {
        double leastUses = Math.max(MIN_USES, share * documents.cardinality());
        int cells = Math.max(MIN_CELLS, values.offset(values.count()) / BYTES_PER_CELL);
        int columnsLeft = Math.min(PathTree.MAX_COLUMNS, cells / values.count());
        // The sort is stable, so a path comes before its children.
        List<PathNode> commonest = root.all()
                .skip(1)
                .filter(node -> tally(node).uses() >= leastUses)
                .sorted(Comparator.comparingInt(node -> -tally(node).uses()))
                .limit(MAX_PATHS_KEPT)
                .toList();
        Set<PathNode> kept = new HashSet<>();
        for (PathNode node : commonest) {
            if (tally(node).scalars() == 0 || columnsLeft-- > 0) {
                kept.add(node);
            }
        }
        PathNode top = new PathNode(JsonPath.ROOT);
        copy(root, top, kept);
        PathTree paths = new PathTree(top);
        return paths.partCount() > PathTree.FIRST_COLUMN ? paths : null;
    }

    private void copy(PathNode counted, PathNode target, Set<PathNode> kept) {
        counted.children().forEach((step, child) -> {
            if (kept.contains(child)) {
                PathNode node = target.addChild(step);
                node.assign(
                        -1, tally(child).scalars() == 0 ? null : tally(child).column());
                copy(child, node, kept);
            }
        });
    }
}
