package dev.basalt.store.columns;

import dev.basalt.core.Cache;
import dev.basalt.memtable.MemtableTree;
import dev.basalt.model.KeyRange;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.locks.ReentrantLock;

/**
 * One table's part of a memtable, as a stack of layers that never change. A scan that finds new writes adds a layer of
 * them, and leaves the images and masks of the others as they are. Each layer is several times the next in size, so
 * there are few, and a write is taken into a larger one only a few times.
 */
final class Layers {
    private static final int GROWTH = 4;

    private static final int LATEST = 0;

    /** The stack of a reader that is behind, such as a snapshot, which must not take the latest from the others. */
    private static final int EARLIER = 1;

    private final MemtableTree tree;
    private final Cache cache;
    private final Cache.Slots<List<Layer>> stacks;
    private final ReentrantLock lock = new ReentrantLock();

    Layers(MemtableTree tree, Cache cache) {
        this.tree = tree;
        this.cache = cache;
        this.stacks = cache.slots(2);
    }

    /** The layers that hold the writes up to a sequence, oldest first. */
    List<Layer> at(long sequence) {
        long through = Math.min(sequence, tree.lastSequence());
        List<Layer> known = bestUpTo(through);
        if (end(known) >= through) {
            return known;
        }
        lock.lock();
        try {
            known = bestUpTo(through);
            return end(known) >= through ? known : keep(extend(known, through));
        } finally {
            lock.unlock();
        }
    }

    private List<Layer> bestUpTo(long through) {
        List<Layer> latest = upTo(LATEST, through);
        List<Layer> earlier = end(latest) == through ? latest : upTo(EARLIER, through);
        return end(earlier) > end(latest) ? earlier : latest;
    }

    private List<Layer> upTo(int slot, long through) {
        List<Layer> stack = stack(slot);
        int count = stack.size();
        while (count > 0 && stack.get(count - 1).through > through) {
            count--;
        }
        return stack.subList(0, count);
    }

    private List<Layer> stack(int slot) {
        return Objects.requireNonNullElse(stacks.get(slot), List.of());
    }

    private long end(List<Layer> stack) {
        return stack.isEmpty() ? tree.firstSequence() - 1 : stack.getLast().through;
    }

    private List<Layer> extend(List<Layer> known, long through) {
        List<Layer> stack = new ArrayList<>(known);
        while (!stack.isEmpty() && end(stack) - stack.getLast().after <= GROWTH * (through - end(stack))) {
            stack.removeLast();
        }
        stack.add(new Layer(tree, end(stack), through, KeyRange.all(), cache));
        return List.copyOf(stack);
    }

    private List<Layer> keep(List<Layer> stack) {
        int slot = end(stack) > end(stack(LATEST)) ? LATEST : EARLIER;
        for (Layer old : stack(slot)) {
            if (!stack.contains(old) && !stack(LATEST + EARLIER - slot).contains(old)) {
                old.evict();
            }
        }
        return stacks.put(
                slot,
                stack,
                Long.BYTES * stack.stream().mapToLong(Layer::entryCount).sum());
    }

    void evict() {
        stack(LATEST).forEach(Layer::evict);
        stack(EARLIER).forEach(Layer::evict);
        stacks.clear();
    }
}
