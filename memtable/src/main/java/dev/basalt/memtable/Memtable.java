package dev.basalt.memtable;

import dev.basalt.core.Mutation;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Every table's recent writes, each with its sequence. One thread at a time applies mutations. Any thread may read,
 * takes no lock, and never waits for the writer.
 */
public final class Memtable implements AutoCloseable {
    /** The heap objects of a range delete, and its places in the unions of later ones. */
    private static final int RANGE_DELETE_BYTES = 256;

    private final Memory memory;
    private final Versions versions;
    private final long expectedBytes;
    private final AtomicLong bytes = new AtomicLong();
    /** Open addressing by table id, at most half full. A map would box the id on every get. */
    private volatile AtomicReferenceArray<@Nullable MemtableTree> trees = new AtomicReferenceArray<>(4);

    private @Nullable KeyFilter filter;
    private int treeCount;
    private long lastSequence;

    private Memtable(Memory memory, long expectedBytes) {
        this.memory = memory;
        this.versions = new Versions(memory);
        this.expectedBytes = expectedBytes;
    }

    /** A memtable in an arena of its own. {@code expectedBytes} is a hint, not a limit. */
    public static Memtable offHeap(long expectedBytes) {
        return new Memtable(Memory.offHeap(), expectedBytes);
    }

    /** A memtable for a few writes, which is cheap to make and needs no closing. */
    public static Memtable onHeap() {
        return new Memtable(Memory.onHeap(), 0);
    }

    /** What applying the mutation adds to {@link #bytes()}. */
    public static long bytesFor(Mutation mutation) {
        if (mutation instanceof Mutation.DeleteRange) {
            return mutation.payloadBytes() + RANGE_DELETE_BYTES;
        }
        long expiresAt = mutation instanceof Mutation.Put put ? put.expiresAt() : Mutation.NEVER;
        // A new key needs a place in the index, and an overwrite about as much for its history.
        return Versions.bytesFor(mutation.payloadBytes(), expiresAt)
                + Math.max(MemtableTree.INDEX_BYTES_PER_KEY, Versions.HISTORY_BYTES);
    }

    /** Copies the mutation in. Sequences are positive, and each is above the one before. */
    public void apply(Mutation mutation, long sequence) {
        memory.checkOpen();
        if (sequence <= lastSequence) {
            throw new IllegalArgumentException("sequence " + sequence + " does not follow " + lastSequence);
        }
        MemtableTree tree = tree(mutation.table());
        if (tree == null) {
            tree = addTree(mutation.table(), sequence);
        }
        if (mutation instanceof Mutation.Put put) {
            tree.write(put.key(), put.value(), put.expiresAt(), sequence);
        } else if (mutation instanceof Mutation.Delete delete) {
            tree.write(delete.key(), null, Mutation.NEVER, sequence);
        } else {
            tree.delete(((Mutation.DeleteRange) mutation).range(), sequence);
        }
        lastSequence = sequence;
        bytes.setRelease(bytes.getPlain() + bytesFor(mutation));
    }

    /** The memory that entries and their index use. Space allocated ahead of need is left out, so it rises smoothly. */
    public long bytes() {
        return bytes.get();
    }

    /** The tables written to, in ascending order. */
    public int[] tableIds() {
        return allTrees().mapToInt(MemtableTree::tableId).sorted().toArray();
    }

    /** Null if nothing has been written to the table. */
    public @Nullable MemtableTree tree(int tableId) {
        AtomicReferenceArray<@Nullable MemtableTree> slots = trees;
        for (int probe = tableId; ; probe++) {
            MemtableTree tree = slots.get(probe & (slots.length() - 1));
            if (tree == null || tree.tableId() == tableId) {
                return tree;
            }
        }
    }

    private Stream<MemtableTree> allTrees() {
        AtomicReferenceArray<@Nullable MemtableTree> slots = trees;
        return IntStream.range(0, slots.length()).boxed().flatMap(slot -> Stream.ofNullable(slots.get(slot)));
    }

    private MemtableTree addTree(int tableId, long firstSequence) {
        if (filter == null) {
            filter = new KeyFilter(expectedBytes);
        }
        MemtableTree tree = new MemtableTree(tableId, firstSequence, versions, filter);
        if (2 * ++treeCount > trees.length()) {
            AtomicReferenceArray<@Nullable MemtableTree> larger = new AtomicReferenceArray<>(4 * trees.length());
            allTrees().forEach(old -> place(old, larger));
            trees = larger;
        }
        place(tree, trees);
        return tree;
    }

    private static void place(MemtableTree tree, AtomicReferenceArray<@Nullable MemtableTree> slots) {
        int probe = tree.tableId();
        while (!slots.compareAndSet(probe & (slots.length() - 1), null, tree)) {
            probe++;
        }
    }

    /** Frees the arena, once no reader is left. Reads and writes then throw. Closing again does nothing. */
    @Override
    public void close() {
        memory.close();
    }
}
