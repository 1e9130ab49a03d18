package dev.basalt.memtable;

/**
 * A B+ tree over one table's keys, from which nothing is removed.
 *
 * <p>A node that needs room is copied, and the copy is published with one store. Whatever nodes a reader reaches, they
 * hold every write that was published before it read the root, so it never has to start again.
 */
final class Index {
    private final Versions versions;
    private volatile Node root;

    Index(Versions versions) {
        this.versions = versions;
        root = new Leaf(SortedKeys.none(versions), Node.GROUP, 0);
    }

    Node root() {
        return root;
    }

    Leaf leafFor(byte[] key) {
        Node node = root;
        while (node instanceof Branch branch) {
            node = branch.child(branch.indexFor(key));
        }
        return (Leaf) node;
    }

    /** About what share of the keys sort below this one, taking a branch's children to be of equal size. */
    double shareBelow(byte[] key) {
        double below = 0;
        double width = 1;
        Node node = root;
        while (node instanceof Branch branch) {
            int index = branch.indexFor(key);
            width /= branch.childCount();
            below += index * width;
            node = branch.child(index);
        }
        Leaf leaf = (Leaf) node;
        int count = Leaf.count(leaf.stamp());
        return below + width * leaf.countBelow(key, count) / Math.max(1, count);
    }

    /** Returns a leaf into which the absent key can be inserted. */
    Leaf makeRoomFor(byte[] key) {
        Leaf leaf;
        do {
            root = switch (makeRoom(root, key)) {
                case Replacement.One one -> one.node();
                case Replacement.Two two ->
                    new Branch(
                            SortedKeys.none(versions).with(0, two.separator()), new Node[] {two.left(), two.right()});
            };
            leaf = leafFor(key);
        } while (!leaf.hasRoomFor(key));
        return leaf;
    }

    private static Replacement makeRoom(Node node, byte[] key) {
        if (!(node instanceof Branch branch)) {
            return ((Leaf) node).makeRoomFor(key);
        }
        int index = branch.indexFor(key);
        return switch (makeRoom(branch.child(index), key)) {
            case Replacement.One one -> {
                branch.replaceChild(index, one.node());
                yield new Replacement.One(branch);
            }
            case Replacement.Two two -> branch.afterSplit(index, two);
        };
    }

    /** Makes cursors enter the nodes above the key again. */
    void reveal(byte[] key) {
        Node node = root;
        node.hiddenSince = Node.NOT_HIDDEN;
        while (node instanceof Branch branch) {
            node = branch.child(branch.indexFor(key));
            node.hiddenSince = Node.NOT_HIDDEN;
        }
    }
}
