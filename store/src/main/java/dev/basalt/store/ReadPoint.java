package dev.basalt.store;

import dev.basalt.compaction.Heat;
import dev.basalt.compaction.MergingCursor;
import dev.basalt.compaction.Run;
import dev.basalt.compaction.Slice;
import dev.basalt.core.EntryCursor;
import dev.basalt.core.EntrySource;
import dev.basalt.core.Lookup;
import dev.basalt.core.Mutation;
import dev.basalt.memtable.Memtable;
import dev.basalt.memtable.MemtableTree;
import dev.basalt.model.KeyRange;
import dev.basalt.store.columns.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The store as of one sequence and one instant, with a counted reference to its memtables and files. Whoever is given
 * one closes it, once. Inside a transaction it also sees that transaction's own writes, and notes what is read.
 */
public final class ReadPoint implements AutoCloseable {
    private static final long UNSET = Long.MIN_VALUE;

    final Engine engine;
    final View view;
    final long sequence;
    private long nowMillis = UNSET;
    private @Nullable Memtable ownWrites;
    private long ownSequence;
    private @Nullable ReadSet reads;

    ReadPoint(Engine engine, View view, long sequence) {
        this.engine = engine;
        this.view = view;
        this.sequence = sequence;
    }

    /** Another reference to the same moment, or null if this one has been closed and the moment is gone. */
    @Nullable
    ReadPoint share(@Nullable Memtable ownWrites, long ownSequence, @Nullable ReadSet reads) {
        if (!view.refs.tryRetain()) {
            return null;
        }
        ReadPoint copy = new ReadPoint(engine, view, sequence);
        copy.nowMillis = nowMillis;
        copy.ownWrites = ownWrites;
        copy.ownSequence = ownSequence;
        copy.reads = reads;
        return copy;
    }

    ReadPoint at(long millis) {
        nowMillis = millis;
        return this;
    }

    /** The instant that decides expiry. It is fixed by the first call, so that most gets never read the clock. */
    long now() {
        if (nowMillis == UNSET) {
            nowMillis = engine.now();
        }
        return nowMillis;
    }

    public TableState table(TableDefinition table) {
        return view.catalog.require(table);
    }

    /** Returns whether the key has a value that has not expired, which is then in the lookup. */
    public boolean get(TableState table, Lookup lookup) {
        engine.courtesy.noteCallByKey();
        if (!find(table, lookup, true)) {
            noteKey(table, lookup.key());
        }
        return lookup.hasValue() && isUnexpired(lookup.expiresAt());
    }

    /**
     * Fills the lookup, expired or not, and notes no read. Returns whether a transaction's own write answered.
     *
     * @param sampled whether it counts towards the table's heat, as upkeep must not
     */
    boolean find(TableState table, Lookup lookup, boolean sampled) {
        try {
            if (findIn(ownWrites, ownSequence, table, lookup)) {
                return true;
            }
            Generation frozen = view.frozen;
            if (!findIn(view.active.memtable, sequence, table, lookup)
                    && (frozen == null || !findIn(frozen.memtable, sequence, table, lookup))) {
                table.tree().find(lookup);
                if (sampled) {
                    sampleRead(table, lookup.key());
                }
            }
            return false;
        } catch (RuntimeException e) {
            throw engine.explain(e);
        }
    }

    /** Notes, in a transaction, that a key has been read. */
    void noteKey(TableState table, byte[] key) {
        if (reads != null) {
            reads.addKey(table.id(), key);
        }
    }

    boolean isUnexpired(long expiresAt) {
        if (expiresAt == Mutation.NEVER) {
            return true;
        }
        noteExpiry(expiresAt);
        return expiresAt > now();
    }

    /** Notes, in a transaction, that an entry with this expiry has been read. */
    void noteExpiry(long expiresAt) {
        if (reads != null && expiresAt > now()) {
            reads.reliesUntil(expiresAt);
        }
    }

    private static boolean findIn(@Nullable Memtable memtable, long sequence, TableState table, Lookup lookup) {
        MemtableTree tree = memtable == null ? null : memtable.tree(table.id());
        return tree != null && tree.find(lookup, sequence);
    }

    void sampleRead(TableState table, byte[] key) {
        if (ThreadLocalRandom.current().nextInt(Heat.READ_SAMPLING) == 0) {
            table.heat().noteRead(key, engine.now());
        }
    }

    /** Everything newer than the table's files, newest first, in a list that the caller may add to. */
    List<EntrySource> sourcesInMemory(TableState table) {
        List<EntrySource> sources = new ArrayList<>();
        MemtableTree own = ownTree(table);
        if (own != null) {
            sources.add(own.at(ownSequence));
        }
        for (Generation generation : view.generations()) {
            MemtableTree tree = generation.memtable.tree(table.id());
            if (tree != null) {
                sources.add(tree.at(sequence));
            }
        }
        return sources;
    }

    /** The same for a column scan of a range. */
    List<Source> layers(TableState table, KeyRange range) {
        List<Source> layers = new ArrayList<>();
        MemtableTree own = ownTree(table);
        if (own != null) {
            layers.add(engine.sources.forOneScan(own, ownSequence, range));
        }
        for (Generation generation : view.generations()) {
            MemtableTree tree = generation.memtable.tree(table.id());
            if (tree != null) {
                layers.addAll(engine.sources.of(tree, sequence, range));
            }
        }
        return layers;
    }

    boolean hasExpiriesInMemory(TableState table) {
        return trees(table).anyMatch(MemtableTree::hasExpiries);
    }

    private @Nullable MemtableTree ownTree(TableState table) {
        return ownWrites == null ? null : ownWrites.tree(table.id());
    }

    private Stream<MemtableTree> trees(TableState table) {
        return Stream.concat(
                Stream.ofNullable(ownTree(table)),
                view.generations().stream()
                        .flatMap(generation -> Stream.ofNullable(generation.memtable.tree(table.id()))));
    }

    /** The newest entry of each key in the range, deleted and expired ones included. */
    EntryCursor entries(TableState table, KeyRange range, boolean reverse) {
        List<EntrySource> sources = sourcesInMemory(table);
        sources.addAll(table.tree().runs());
        return MergingCursor.of(sources, range, reverse);
    }

    /** The entries in the range, less two for each tombstone in a file: itself, and the row that it may hide. */
    public long estimateRows(TableState table, KeyRange range) {
        try {
            long rows = 0;
            for (Run run : table.tree().runs()) {
                for (Slice slice : run.within(range).slices()) {
                    rows += slice.entries()
                            - 2 * slice.shareOf(slice.file().info().tombstones());
                }
            }
            return Math.max(0, rows)
                    + trees(table).mapToLong(tree -> tree.estimateKeys(range)).sum();
        } catch (RuntimeException e) {
            throw engine.explain(e);
        }
    }

    public long estimateColdRows(TableState table, KeyRange range) {
        try {
            return table.tree().runs().stream()
                    .flatMap(run -> run.within(range).slices().stream())
                    .filter(slice -> slice.file().info().isStripes())
                    .mapToLong(Slice::entries)
                    .sum();
        } catch (RuntimeException e) {
            throw engine.explain(e);
        }
    }

    /** Notes, in a transaction, that a scan of this range has begun. */
    ReadSet.@Nullable Scan noteScan(TableState table, KeyRange range, boolean reverse) {
        return reads == null ? null : reads.addScan(table.id(), range, reverse);
    }

    @Override
    public void close() {
        engine.views.release(view);
    }
}
