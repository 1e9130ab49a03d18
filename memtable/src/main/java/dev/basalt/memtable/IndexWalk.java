package dev.basalt.memtable;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** Steps through an index's entries in one direction, passing by what is known to be hidden at its sequence. */
final class IndexWalk {
    /** An insert takes about as long as one attempt, so more failures than this mean a busy or descheduled writer. */
    private static final int ATTEMPTS = 4;

    private final Node root;
    private final long sequence;
    private final boolean reverse;
    private final int step;
    private final byte[] order;

    private @Nullable Fork above;
    private @Nullable Leaf leaf;
    private int count;
    private int nextRank;

    /** A branch on the way to the current leaf, and the child that was taken. */
    private static final class Fork {
        final @Nullable Fork above;
        final Branch branch;
        int index;

        Fork(@Nullable Fork above, Branch branch, int index) {
            this.above = above;
            this.branch = branch;
            this.index = index;
        }
    }

    IndexWalk(Node root, long sequence, boolean reverse) {
        this.root = root;
        this.sequence = sequence;
        this.reverse = reverse;
        step = reverse ? -1 : 1;
        order = new byte[root instanceof Leaf ? root.heads.length : Node.MAX_KEYS];
    }

    /** Stands before the keys at or above the boundary, or in reverse those below it; with null, before all keys. */
    void seek(byte @Nullable [] boundary) {
        above = null;
        descend(root, boundary);
    }

    /** Returns the next entry, or {@link Versions#NONE} at the end. A flagged one may have been hidden too late to count. */
    long next() {
        while (hasNext()) {
            Leaf current = requireNonNull(leaf);
            long entry = current.entry(order[nextRank]);
            nextRank += step;
            if (!Leaf.isHidden(entry) || current.lastHidden() > sequence) {
                return entry;
            }
        }
        return Versions.NONE;
    }

    private boolean hasNext() {
        while (nextRank < 0 || nextRank >= count) {
            Fork fork = above;
            if (fork == null) {
                return false;
            }
            fork.index += step;
            if (fork.index < 0 || fork.index >= fork.branch.childCount()) {
                above = fork.above;
            } else {
                descend(fork.branch.child(fork.index), null);
            }
        }
        return true;
    }

    private void descend(Node top, byte @Nullable [] boundary) {
        count = 0;
        for (Node node = top; !node.isHiddenAt(sequence); ) {
            if (!(node instanceof Branch branch)) {
                enter((Leaf) node, boundary);
                return;
            }
            int index = boundary != null ? branch.indexFor(boundary) : reverse ? branch.childCount() - 1 : 0;
            above = new Fork(above, branch, index);
            node = branch.child(index);
        }
    }

    private void enter(Leaf shared, byte @Nullable [] boundary) {
        for (int attempt = 0; ; attempt++) {
            Leaf source = attempt < ATTEMPTS ? shared : shared.privateCopy();
            int stamp = source.stamp();
            count = Leaf.count(stamp);
            source.copyOrder(order, count);
            int below = boundary != null ? source.countBelow(boundary, count) : reverse ? count : 0;
            if (source.validate(stamp)) {
                leaf = source;
                nextRank = reverse ? below - 1 : below;
                return;
            }
        }
    }
}
