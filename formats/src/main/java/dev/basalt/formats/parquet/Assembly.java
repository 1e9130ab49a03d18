package dev.basalt.formats.parquet;

import dev.basalt.formats.binary.BinaryInput;
import dev.basalt.formats.binary.ValueWriter;
import dev.basalt.model.SchemaException;
import dev.hardwood.metadata.ConvertedType;
import dev.hardwood.metadata.RepetitionType;
import dev.hardwood.schema.SchemaNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Puts a nested value together again from the definition and repetition levels of its leaves. */
final class Assembly {
    private enum Shape {
        SCALAR,
        STRUCT,
        /** A group that only wraps its one child: a list's or a map's outside, or the repeated level of a list. */
        WRAPPER,
        /** The repeated level of a map whose keys can be names. */
        ENTRY
    }

    private final SchemaNode node;
    private final Shape shape;
    private final List<Assembly> children = new ArrayList<>();
    private final List<Leaf> leaves = new ArrayList<>();

    Assembly(SchemaNode node, List<Leaf> allLeaves) {
        this(node, null, allLeaves);
    }

    private Assembly(SchemaNode node, SchemaNode.@Nullable GroupNode wrapper, List<Leaf> allLeaves) {
        this.node = node;
        switch (node) {
            case SchemaNode.PrimitiveNode primitive -> {
                shape = Shape.SCALAR;
                leaves.add(allLeaves.get(primitive.columnIndex()));
            }
            case SchemaNode.GroupNode group -> {
                if (group.isVariant()) {
                    throw new SchemaException(
                            "column " + group.name() + " has the type VARIANT, which cannot be held exactly");
                }
                shape = shape(group, wrapper);
                for (SchemaNode child : group.children()) {
                    children.add(new Assembly(child, isCollection(group) ? group : null, allLeaves));
                    leaves.addAll(children.getLast().leaves);
                }
                BinaryInput.check(!leaves.isEmpty(), "a group has no columns");
            }
        }
    }

    private static boolean isCollection(SchemaNode.GroupNode group) {
        return (group.isList() || isMap(group))
                && group.children().size() == 1
                && isRepeated(group.children().getFirst());
    }

    private static boolean isMap(SchemaNode.GroupNode group) {
        return group.isMap() || group.convertedType() == ConvertedType.MAP_KEY_VALUE;
    }

    private static boolean isRepeated(SchemaNode node) {
        return node.repetitionType() == RepetitionType.REPEATED;
    }

    /** By the format's rules for the lists of old writers, which lack the middle level. */
    private static Shape shape(SchemaNode.GroupNode group, SchemaNode.@Nullable GroupNode wrapper) {
        if (isCollection(group)) {
            return Shape.WRAPPER;
        }
        List<SchemaNode> children = group.children();
        if (wrapper == null) {
            return Shape.STRUCT;
        }
        if (children.size() == 1) {
            boolean isElement = isRepeated(children.getFirst())
                    || group.name().equals("array")
                    || group.name().equals(wrapper.name() + "_tuple");
            return isElement ? Shape.STRUCT : Shape.WRAPPER;
        }
        boolean hasNames = isMap(wrapper)
                && children.size() == 2
                && children.getFirst() instanceof SchemaNode.PrimitiveNode key
                && !isRepeated(key)
                && !isRepeated(children.getLast());
        return hasNames ? Shape.ENTRY : Shape.STRUCT;
    }

    void write(ValueWriter out) throws IOException {
        Leaf first = leaves.getFirst();
        boolean isPresent = first.definition() >= node.maxDefinitionLevel();
        if (!isPresent) {
            for (Leaf leaf : leaves) {
                leaf.skip();
            }
        }
        if (!isRepeated(node)) {
            if (isPresent) {
                writeOne(out);
            } else {
                out.nothing();
            }
            return;
        }
        if (shape == Shape.ENTRY) {
            out.startObject();
        } else {
            out.startArray();
        }
        for (boolean more = isPresent; more; more = first.repetition() >= node.maxRepetitionLevel()) {
            writeOne(out);
        }
        if (shape == Shape.ENTRY) {
            out.endObject();
        } else {
            out.endArray();
        }
    }

    private void writeOne(ValueWriter out) throws IOException {
        switch (shape) {
            case SCALAR -> leaves.getFirst().write(out);
            case WRAPPER -> children.getFirst().write(out);
            case ENTRY -> {
                out.key();
                children.getFirst().write(out);
                children.getLast().write(out);
            }
            case STRUCT -> {
                out.startObject();
                for (Assembly child : children) {
                    out.name(child.node.name());
                    child.write(out);
                }
                out.endObject();
            }
        }
    }
}
