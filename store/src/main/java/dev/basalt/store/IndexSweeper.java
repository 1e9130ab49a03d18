package dev.basalt.store;

import static java.util.Objects.requireNonNull;

import dev.basalt.compaction.Slice;
import dev.basalt.compaction.Tree;
import dev.basalt.core.EntryCursor;
import dev.basalt.core.Lookup;
import dev.basalt.core.RangeSet;
import dev.basalt.core.SortedFile;
import dev.basalt.model.KeyRange;
import dev.basalt.model.NotFoundException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Stream;

/**
 * Deletes the entries of indexes whose rows have changed or gone, by ordinary writes, which compaction then frees. It
 * sweeps the ranges in which lookups met many, and a whole index once a sample says that a third of it is stale.
 *
 * <p>The entry of an expired row stays until the row itself is removed, as a clock set back would revive the row.
 */
final class IndexSweeper {
    /** Fewer stale entries than this in a range are not worth a sweep. */
    static final int NOTABLE_STALE = 16;

    private static final int SAMPLES = 96;
    private static final int ENTRIES_PER_STEP = 4096;
    /** Each is checked again while writers are held. */
    private static final int DELETES_PER_STEP = 256;

    private final Engine engine;
    private final Map<Integer, RangeSet> wanted = new ConcurrentHashMap<>();
    /** For each index, its files and its table's when it was last sampled. */
    private final Map<Integer, List<Tree>> sampled = new HashMap<>();

    private final ReentrantLock lock = new ReentrantLock();

    IndexSweeper(Engine engine) {
        this.engine = engine;
    }

    void request(int indexId, KeyRange range) {
        if (!engine.isReadOnly()) {
            add(indexId, range);
            engine.workers.wake();
        }
    }

    private void add(int indexId, KeyRange range) {
        wanted.merge(
                indexId,
                RangeSet.of(List.of(range)),
                (old, more) -> RangeSet.of(Stream.concat(old.ranges().stream(), more.ranges().stream())
                        .toList()));
    }

    /** For indexes whose tables are each one sorted run, where the counts tell exactly whether any entry is stale. */
    void requestOversized() {
        for (SecondaryIndex index : engine.catalog().indexes()) {
            if (index.entries().tree().base().entries()
                    > index.table().tree().base().entries()) {
                add(index.id(), KeyRange.all());
            }
        }
    }

    /** Returns whether anything was due. */
    boolean runAllDue() {
        boolean any = false;
        while (step()) {
            any = true;
        }
        return any;
    }

    /** Sweeps a little of each index that needs it, and returns whether any did. */
    boolean step() {
        Catalog catalog = engine.views.current().catalog;
        // A sweep is a write, after which a backup that has only been opened could not be repeated.
        if ((catalog.indexes().isEmpty() && wanted.isEmpty())
                || catalog.header().backupOf() != Manifest.Header.NONE) {
            return false;
        }
        lock.lock();
        try {
            sample();
            boolean any = false;
            for (int id : List.copyOf(wanted.keySet())) {
                List<KeyRange> ranges = requireNonNull(wanted.remove(id)).ranges();
                ranges.stream().skip(1).forEach(range -> add(id, range));
                any |= sweep(id, ranges.getFirst());
            }
            return any;
        } finally {
            lock.unlock();
        }
    }

    private void sample() {
        try (ReadPoint point = engine.pin(false)) {
            sampled.keySet().removeIf(id -> point.view.catalog.findIndex(id) == null);
            for (SecondaryIndex index : point.view.catalog.indexes()) {
                List<Tree> trees = List.of(index.table().tree(), index.entries().tree());
                if (index.isReady()
                        && !wanted.containsKey(index.id())
                        && !trees.equals(sampled.put(index.id(), trees))
                        && 3 * staleSamples(point, index) >= SAMPLES) {
                    add(index.id(), KeyRange.all());
                }
            }
        }
    }

    private static int staleSamples(ReadPoint point, SecondaryIndex index) {
        List<Slice> slices = index.entries().tree().slices().toList();
        long total = slices.stream().mapToLong(Slice::entries).sum();
        IndexProbe probe = IndexProbe.at(point, index);
        int stale = 0;
        int sample = 0;
        long passed = 0;
        for (Slice slice : slices) {
            SortedFile file = slice.file().contents();
            for (; sample < SAMPLES && total * sample / SAMPLES < passed + slice.entries(); sample++) {
                int position = file.positionOf(slice.bounds().start()) + (int) (total * sample / SAMPLES - passed);
                stale += isStale(point, index, probe, file.keyAt(position)) ? 1 : 0;
            }
            passed += slice.entries();
        }
        return stale;
    }

    private static boolean isStale(ReadPoint point, SecondaryIndex index, IndexProbe probe, byte[] key) {
        Lookup entry = new Lookup(key);
        point.find(index.entries(), entry, false);
        return entry.hasValue() && probe.rowOf(key, key.length, IndexCodec.valuesLength(entry.value())) == null;
    }

    /** Sweeps the start of a range, and leaves the rest for later steps. */
    private boolean sweep(int id, KeyRange range) {
        List<byte[]> stale = new ArrayList<>();
        try (ReadPoint point = engine.pin(false)) {
            SecondaryIndex index = point.view.catalog.findIndex(id);
            if (index == null || !index.isReady()) {
                return false;
            }
            IndexProbe probe = IndexProbe.at(point, index);
            EntryCursor entries = point.entries(index.entries(), range, false);
            for (int seen = 0; entries.next(); seen++) {
                if (seen == ENTRIES_PER_STEP || stale.size() == DELETES_PER_STEP) {
                    add(id, KeyRange.between(entries.copyKey(), range.end()));
                    break;
                }
                if (!entries.isTombstone() && probe.rowOf(entries) == null) {
                    stale.add(entries.copyKey());
                }
            }
        }
        if (!stale.isEmpty()) {
            deleteIfStillStale(id, stale);
        }
        return true;
    }

    private void deleteIfStillStale(int id, List<byte[]> keys) {
        try (DirectAccess access = DirectAccess.exclusive(engine);
                ReadPoint point = access.pin()) {
            SecondaryIndex index = point.view.catalog.findIndex(id);
            if (index != null) {
                IndexProbe probe = IndexProbe.at(point, index);
                access.write(keys.stream()
                        .filter(key -> isStale(point, index, probe, key))
                        .map(key -> Mutations.delete(id, key))
                        .toList());
            }
        } catch (NotFoundException ignored) {
            // The index has just been dropped.
        }
        engine.committer.awaitPublished(engine.committer.applied());
    }
}
