package dev.basalt.store.columns;

import dev.basalt.core.Cache;
import dev.basalt.core.FileCursor;
import dev.basalt.core.RangeDeletes;
import dev.basalt.core.filter.FieldSlots;
import dev.basalt.core.filter.ScanNames;
import dev.basalt.model.Column;
import dev.basalt.model.ColumnType;
import dev.basalt.model.KeyRange;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Sorted entries that never change, cut into blocks: a file, or a layer of a memtable. Since it never changes, neither
 * does anything that scans derive from it and keep in the cache. Any thread may call.
 */
public abstract sealed class Source permits FileSource, Layer {
    static final int MAX_BLOCK_ROWS = 32 << 10;

    /** Names it to newer sources, which must not keep it on the heap. */
    private final long id;

    private final Cache cache;

    /** For each block and for the end, the position of its first entry. */
    private final int[] starts;

    /** Ranges are immutable, so threads may race to fill it. */
    private final @Nullable KeyRange[] blockKeys;

    private final Map<ImageKey, Cache.Slots<ColumnImage>> images = new ConcurrentHashMap<>();
    private final FieldSlots<ColumnImage> fieldImages;
    private final Map<Long, Cache.Slots<Mask>> masksByOlderId = new ConcurrentHashMap<>();

    /** With the type, since a snapshot may still read a column as it was before being widened. */
    private record ImageKey(int columnId, ColumnType type) {}

    Source(long id, Cache cache, int[] starts) {
        this.id = id;
        this.cache = cache;
        this.starts = starts;
        this.fieldImages = new FieldSlots<>(cache, starts.length - 1);
        this.blockKeys = new KeyRange[starts.length - 1];
    }

    /** The starts of equal blocks of at most {@code blockRows}. */
    static int[] evenBlocks(int entries, int blockRows) {
        int blocks = Math.ceilDiv(entries, blockRows);
        return IntStream.rangeClosed(0, blocks)
                .map(block -> (int) ((long) block * entries / Math.max(1, blocks)))
                .toArray();
    }

    /** Holds its entries and its range deletes. */
    abstract KeyRange bounds();

    /** How many entries sort below {@code key}. */
    abstract int positionOf(byte[] key);

    abstract byte[] keyAt(int position);

    /** Walks forwards. */
    abstract FileCursor cursor(KeyRange range);

    /** Walks forwards, for a caller that reads no values. */
    abstract FileCursor keyCursor(KeyRange range);

    abstract RangeDeletes rangeDeletes();

    final int entryCount() {
        return starts[starts.length - 1];
    }

    /** How many entries sort below the end of {@code range}. */
    final int positionAfter(KeyRange range) {
        byte[] end = range.end();
        return end == null ? entryCount() : positionOf(end);
    }

    /** A range that holds the entries at these positions, of which there is at least one, and no others. */
    final KeyRange keysOf(int from, int to) {
        return KeyRange.closed(keyAt(from), keyAt(to - 1));
    }

    /** The same for a block. It is kept, since every new layer of writes asks for that of every block. */
    final KeyRange keysOf(int block) {
        KeyRange keys = blockKeys[block];
        if (keys == null) {
            keys = keysOf(starts[block], starts[block + 1]);
            blockKeys[block] = keys;
        }
        return keys;
    }

    final int blockStart(int block) {
        return starts[block];
    }

    final int blockOf(int position) {
        int found = Arrays.binarySearch(starts, position);
        return found >= 0 ? found : ~found - 1;
    }

    /** The image for each block of a column, which may be a JSON field. */
    final Cache.Slots<ColumnImage> images(Column column, ScanNames.@Nullable Field field) {
        if (field != null) {
            return fieldImages.of(field.documentsId(), field.field());
        }
        return images.computeIfAbsent(new ImageKey(column.id(), column.type()), _ -> cache.slots(starts.length - 1));
    }

    /** For each block of an older source, the rows that this one overrides. The newer of two usually goes first. */
    final Cache.Slots<Mask> masksOf(Source older) {
        return masksByOlderId.computeIfAbsent(older.id, _ -> cache.slots(older.starts.length - 1));
    }

    /** Gives back what it holds in the cache. */
    final void evict() {
        images.values().forEach(Cache.Slots::clear);
        fieldImages.clear();
        masksByOlderId.values().forEach(Cache.Slots::clear);
    }
}
