package dev.basalt.store;

import dev.basalt.compaction.DataFile;
import dev.basalt.compaction.Run;
import dev.basalt.compaction.Slice;
import dev.basalt.core.Cache;
import dev.basalt.core.EntryCursor;
import dev.basalt.core.EntrySource;
import dev.basalt.core.FileCursor;
import dev.basalt.core.Keys;
import dev.basalt.memtable.MemtableTree;
import dev.basalt.model.KeyRange;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rows of a file that newer sources override, as a bitmap by position, so that a column scan needs no merge
 * by key. Values, tombstones, range deletes and expired entries all override alike.
 *
 * <p>One bitmap is cached for each pair of a file and a newer source. For two files it never goes stale. For a
 * memtable it is kept with its sequence, and brought up to date from the writes since.
 */
final class Masks {
    private static final long[] NONE = {};

    private final Cache cache;
    /** For each file, by the newer {@link Slice} or by the number of the newer {@link Generation}. */
    private final Map<DataFile, Map<Object, Cache.Slots<Mask>>> byFile = new ConcurrentHashMap<>();

    @SuppressWarnings("ArrayRecordComponent") // Private, and never changed or compared.
    private record Mask(long[] bits, long sequence) {}

    Masks(Cache cache) {
        this.cache = cache;
    }

    /** The overridden rows of a slice, or null if there are none. The array must not be changed. */
    long @Nullable [] overridden(ReadPoint point, TableState table, List<Run> newerRuns, Slice slice) {
        DataFile file = slice.file();
        Map<Object, Cache.Slots<Mask>> pairs = byFile.computeIfAbsent(file, _ -> new ConcurrentHashMap<>());
        Set<Object> used = new HashSet<>();
        Function<Object, Cache.Slots<Mask>> slotOf = newer -> {
            used.add(newer);
            return pairs.computeIfAbsent(newer, _ -> cache.slots(1));
        };
        long[] all = NONE;
        EntrySource own = point.ownWrites(table);
        if (own != null) {
            all = compute(file, own, slice.bounds());
        }
        for (Generation generation : point.view.generations()) {
            MemtableTree tree = generation.memtable.tree(table.id());
            if (tree != null) {
                all = union(all, byMemtable(file, tree, point.sequence, slotOf.apply(generation.number)));
            }
        }
        for (Run run : newerRuns) {
            for (Slice newer : run.overlapping(file.info().bounds())) {
                Cache.Slots<Mask> slot = slotOf.apply(newer);
                Mask mask = slot.get(0);
                all = union(
                        all,
                        mask != null
                                ? mask.bits
                                : keep(slot, compute(file, newer.file().contents(), newer.bounds()), 0));
            }
        }
        // The other pairs are with sources that have been merged away.
        pairs.entrySet().removeIf(pair -> {
            boolean unused = !used.contains(pair.getKey());
            if (unused) {
                pair.getValue().clear();
            }
            return unused;
        });
        return all.length == 0 ? null : all;
    }

    /** Drops a file's bitmaps, once nobody reads it. */
    void forget(DataFile file) {
        Map<Object, Cache.Slots<Mask>> pairs = byFile.remove(file);
        if (pairs != null) {
            pairs.values().forEach(Cache.Slots::clear);
        }
    }

    private static long[] byMemtable(DataFile file, MemtableTree tree, long visible, Cache.Slots<Mask> slot) {
        long sequence = Math.min(visible, tree.lastSequence());
        Mask known = slot.get(0);
        if (known != null && known.sequence == sequence) {
            return known.bits;
        }
        if (known != null && known.sequence > sequence) {
            // An older snapshot must not see the later writes' marks, nor take the cache from current readers.
            return compute(file, tree.at(sequence), KeyRange.all());
        }
        if (known == null || sequence - known.sequence > tree.keyCount() / 4 + 16) {
            return keep(slot, compute(file, tree.at(sequence), KeyRange.all()), sequence);
        }
        BitSet bits = BitSet.valueOf(known.bits);
        KeyRange bounds = file.info().bounds();
        tree.forEachChange(
                known.sequence,
                sequence,
                key -> {
                    if (bounds.contains(key)) {
                        mark(bits, file, KeyRange.closed(key, key));
                    }
                },
                range -> mark(bits, file, range));
        return keep(slot, words(bits, file), sequence);
    }

    private static long[] compute(DataFile file, EntrySource newer, KeyRange newerBounds) {
        KeyRange shared = file.info().bounds().intersect(newerBounds);
        BitSet bits = new BitSet();
        newer.rangeDeletes().within(shared).ranges().forEach(range -> mark(bits, file, range));
        EntryCursor above = newer.cursor(shared, false);
        FileCursor below = file.keyCursor(shared);
        // Each side skips to the other's key, so the work follows the smaller of them.
        boolean more = above.next() && below.skipTo(above.copyKey());
        while (more) {
            int order = Keys.compare(above.key(), above.keyLength(), below.key(), below.keyLength());
            if (order == 0) {
                bits.set(below.position());
                more = above.next() && below.skipTo(above.copyKey());
            } else {
                more = order < 0 ? above.skipTo(below.copyKey()) : below.skipTo(above.copyKey());
            }
        }
        return words(bits, file);
    }

    private static void mark(BitSet bits, DataFile file, KeyRange range) {
        bits.set(file.contents().positionOf(range.start()), file.contents().positionAfter(range));
    }

    private static long[] words(BitSet bits, DataFile file) {
        return bits.isEmpty()
                ? NONE
                : Arrays.copyOf(bits.toLongArray(), Math.ceilDiv(file.info().entries(), Long.SIZE));
    }

    private static long[] keep(Cache.Slots<Mask> slot, long[] bits, long sequence) {
        return slot.put(0, new Mask(bits, sequence), (long) Long.BYTES * bits.length).bits;
    }

    private static long[] union(long[] a, long[] b) {
        if (a.length == 0 || b.length == 0) {
            return a.length == 0 ? b : a;
        }
        long[] both = new long[a.length];
        Arrays.setAll(both, i -> a[i] | b[i]);
        return both;
    }
}
