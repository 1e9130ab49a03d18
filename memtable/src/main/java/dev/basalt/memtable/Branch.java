package dev.basalt.memtable;

import dev.basalt.model.KeyRange;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Arrays;

/**
 * An inner node. Child {@code i} holds the keys from separator {@code i - 1}, inclusive, to separator {@code i}. The
 * separators never change, and a child is only ever replaced by a node for the same keys.
 */
final class Branch extends Node {
    private static final VarHandle CHILD = MethodHandles.arrayElementVarHandle(Node[].class);

    private final long[] separators;
    private final Node[] children;

    Branch(SortedKeys separators, Node[] children) {
        super(separators, separators.size());
        this.separators = separators.entries;
        this.children = children;
        hiddenSince = childrenHiddenSince();
    }

    int childCount() {
        return children.length;
    }

    int indexFor(byte[] key) {
        int rank = search(key, separators.length);
        return rank < 0 ? ~rank : rank + 1;
    }

    Node child(int index) {
        return (Node) CHILD.getAcquire(children, index);
    }

    void replaceChild(int index, Node child) {
        CHILD.setRelease(children, index, child);
    }

    @Override
    long versionAt(int rank) {
        return separators[rank];
    }

    /** What replaces this branch now that one of its children has split. */
    Replacement afterSplit(int index, Replacement.Two halves) {
        SortedKeys keys = new SortedKeys(versions, prefix, heads, separators).with(index, halves.separator());
        Node[] nodes = Arrays.copyOf(children, children.length + 1);
        System.arraycopy(children, index, nodes, index + 1, children.length - index);
        nodes[index] = halves.left();
        nodes[index + 1] = halves.right();
        if (keys.size() <= MAX_KEYS) {
            return new Replacement.One(new Branch(keys.sharpened(), nodes));
        }
        int middle = keys.size() / 2;
        return new Replacement.Two(
                part(keys, nodes, 0, middle), keys.entries[middle], part(keys, nodes, middle + 1, keys.size()));
    }

    private static Branch part(SortedKeys keys, Node[] nodes, int from, int to) {
        return new Branch(keys.slice(from, to).sharpened(), Arrays.copyOfRange(nodes, from, to + 1));
    }

    @Override
    void hide(KeyRange range, long sequence) {
        byte[] end = range.end();
        int last = end == null ? separators.length : indexFor(end);
        for (int i = indexFor(range.start()); i <= last; i++) {
            if (children[i].hiddenSince == NOT_HIDDEN) {
                children[i].hide(range, sequence);
            }
        }
        hiddenSince = childrenHiddenSince();
    }

    private long childrenHiddenSince() {
        long since = 0;
        for (int i = 0; i < children.length && since != NOT_HIDDEN; i++) {
            since = Math.max(since, children[i].hiddenSince);
        }
        return since;
    }
}
