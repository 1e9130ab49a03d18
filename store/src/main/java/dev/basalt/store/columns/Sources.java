package dev.basalt.store.columns;

import dev.basalt.compaction.DataFile;
import dev.basalt.core.Cache;
import dev.basalt.memtable.Memtable;
import dev.basalt.memtable.MemtableTree;
import dev.basalt.model.KeyRange;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A store's sources, each made when a column scan first meets its file or memtable. Any thread may call. */
public final class Sources {
    /** A range with less than this part of a memtable's keys is read by itself, rather than from layers of them all. */
    private static final int NARROW_DIVISOR = 16;

    private final Cache cache;
    private final Cache noCache = new Cache(0);
    private final long imageBytesPerScan;
    private final Map<DataFile, FileSource> files = new ConcurrentHashMap<>();
    private final Map<MemtableTree, Layers> memtables = new ConcurrentHashMap<>();

    public Sources(Cache cache) {
        this.cache = cache;
        this.imageBytesPerScan = cache.usage().capacityBytes() / 2;
    }

    /** A scan keeps no more. One of a larger table would push everything else out of the cache, its own start included. */
    long imageBytesPerScan() {
        return imageBytesPerScan;
    }

    public Source of(DataFile file) {
        return files.computeIfAbsent(file, _ -> new FileSource(file, cache));
    }

    /** Sources that hold at least the range's writes up to a sequence, newest first. */
    public List<? extends Source> of(MemtableTree tree, long sequence, KeyRange range) {
        return tree.estimateKeys(range) < tree.keyCount() / NARROW_DIVISOR
                ? List.of(forOneScan(tree, sequence, range))
                : memtables
                        .computeIfAbsent(tree, _ -> new Layers(tree, cache))
                        .at(sequence)
                        .reversed();
    }

    /** A range's writes up to a sequence, as a source that leaves nothing in the cache. */
    public Source forOneScan(MemtableTree tree, long sequence, KeyRange range) {
        return new Layer(tree, 0, sequence, range, noCache);
    }

    /** Drops what was derived from a file, once nobody reads it. */
    public void forget(DataFile file) {
        FileSource source = files.remove(file);
        if (source != null) {
            source.evict();
        }
    }

    /** Drops what was derived from a memtable, once nobody reads it. */
    public void forget(Memtable memtable) {
        for (int table : memtable.tableIds()) {
            Layers layers = memtables.remove(memtable.tree(table));
            if (layers != null) {
                layers.evict();
            }
        }
    }
}
