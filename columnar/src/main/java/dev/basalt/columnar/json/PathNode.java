package dev.basalt.columnar.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.basalt.core.io.ByteReader;
import dev.basalt.core.io.ByteWriter;
import dev.basalt.core.json.JsonScanner;
import dev.basalt.model.JsonPath;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One path in the tree of those that a stripe's documents have in common, with what is known of its values. Only the
 * writer changes it.
 *
 * <pre>
 * facts:1  type:1  if type is not 0 (scale:1  places:1)  childCount:varint  for each child (step  node)
 * step: 0 and an index as a varint, or 1 and a key as its length and UTF-8
 * </pre>
 */
public final class PathNode {
    static final int MAX_DEPTH = 8;

    /** What is true of a path in at least one document, whether it is split or whole. */
    public enum Fact {
        /** It has a scalar, other than null, that is not in its column. */
        STRAYS(1),
        /** It has an object or an array. */
        CONTAINERS(2),
        /** It has a member or element that is not among its children. */
        RARE_CHILDREN(4),
        /** A string in its column has an escape. */
        ESCAPES(8),
        /** A number in its column is written with other than the column's places. */
        OWN_PLACES(16);

        private final int bit;

        Fact(int bit) {
            this.bit = bit;
        }
    }

    private final JsonPath path;

    /** Null for an element, and for the root. */
    private final byte @Nullable [] key;

    private final Map<JsonPath.Step, PathNode> children = new LinkedHashMap<>();
    private @Nullable PathColumn column;
    private int number = -1;
    private int facts;
    private int lastVisit;

    // The first child and the next sibling in the last document. Most documents are like it, which saves a search.
    private @Nullable PathNode likelyFirst;
    private @Nullable PathNode likelyNext;

    PathNode(JsonPath path) {
        this.path = path;
        this.key = !path.steps().isEmpty() && path.steps().getLast() instanceof JsonPath.Key(String name)
                ? name.getBytes(UTF_8)
                : null;
    }

    public JsonPath path() {
        return path;
    }

    public @Nullable PathColumn column() {
        return column;
    }

    /** Its place in whatever list its maker keeps: in a {@link PathTree}, that of its column. */
    public int number() {
        return number;
    }

    void assign(int place, @Nullable PathColumn stored) {
        number = place;
        column = stored;
    }

    public boolean has(Fact fact) {
        return (facts & fact.bit) != 0;
    }

    void note(Fact fact) {
        facts |= fact.bit;
    }

    /** Returns false if it has been met before in the same visit to its container. */
    boolean meet(int visit) {
        boolean first = visit != lastVisit;
        lastVisit = visit;
        return first;
    }

    Map<JsonPath.Step, PathNode> children() {
        return children;
    }

    PathNode addChild(JsonPath.Step step) {
        return children.computeIfAbsent(step, _ -> new PathNode(path.then(step)));
    }

    /**
     * The child for the key that the scanner has just passed, or for an element.
     *
     * @param index -1 for a key
     * @param previous the last child found in the same container
     */
    @Nullable
    PathNode child(JsonScanner scanner, int index, @Nullable PathNode previous) {
        PathNode likely = previous == null ? likelyFirst : previous.likelyNext;
        if (likely != null && likely.isFor(scanner, index)) {
            return likely;
        }
        PathNode found = children.isEmpty() ? null : children.get(step(scanner, index));
        if (found != null && previous == null) {
            likelyFirst = found;
        } else if (found != null && previous != null) {
            previous.likelyNext = found;
        }
        return found;
    }

    private boolean isFor(JsonScanner scanner, int index) {
        return key != null
                ? index < 0 && scanner.keyIs(key)
                : path.steps().getLast() instanceof JsonPath.Index(int own) && own == index;
    }

    static JsonPath.Step step(JsonScanner scanner, int index) {
        return index < 0 ? new JsonPath.Key(scanner.keyText()) : new JsonPath.Index(index);
    }

    /** Itself and all below it, each before its children. */
    Stream<PathNode> all() {
        return Stream.concat(Stream.of(this), children.values().stream().flatMap(PathNode::all));
    }

    void write(ByteWriter out) {
        out.fixedByte(facts);
        if (column == null) {
            out.fixedByte(0);
        } else {
            column.write(out);
        }
        out.unsigned(children.size());
        children.forEach((step, child) -> child.write(
                switch (step) {
                    case JsonPath.Index(int index) -> out.flag(false).unsigned(index);
                    case JsonPath.Key(String name) -> out.flag(true).text(name);
                }));
    }

    void read(ByteReader in) {
        Objects.checkIndex(path.steps().size(), MAX_DEPTH + 1);
        facts = in.fixedByte();
        column = PathColumn.read(in);
        for (int left = in.count(); left > 0; left--) {
            addChild(in.flag() ? new JsonPath.Key(in.text()) : new JsonPath.Index(in.unsignedInt()))
                    .read(in);
        }
    }
}
