package dev.basalt.store;

import static java.util.Objects.requireNonNull;

import dev.basalt.core.Lookup;
import dev.basalt.core.Mutation;
import dev.basalt.core.row.RowFormat;
import dev.basalt.memtable.Memtable;
import dev.basalt.model.KeyRange;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One thread's run of many small operations, as a server makes them.
 *
 * <p>Shared access reads what is published, and waits for nothing. Exclusive access keeps all other writers out until
 * it is closed, so that what it reads stays true and nothing is ever retried. It reads what is applied and does not
 * wait for syncs: nothing learnt through it may be told before {@link #sequence()} is published.
 */
public final class DirectAccess implements Scope, AutoCloseable {
    private final Engine engine;
    private final boolean exclusive;
    private final boolean readsApplied;
    private @Nullable ReadPoint moment;
    private long sequence;

    // Between begin and commit.
    private @Nullable PendingWrites held;
    private @Nullable Memtable heldIndex;
    private int indexed;

    private DirectAccess(Engine engine, boolean exclusive) {
        this.engine = engine;
        this.exclusive = exclusive;
        // After a failure, what is applied may never be published.
        this.readsApplied = exclusive && engine.health.failure() == null;
    }

    public static DirectAccess shared(Engine engine) {
        return new DirectAccess(engine, false);
    }

    /** Shared access to a snapshot's moment, which outlives the snapshot. It must not be refreshed. */
    public static DirectAccess at(SnapshotScope snapshot) {
        DirectAccess access = shared(snapshot.engine());
        access.moment = snapshot.pin();
        return access;
    }

    @SuppressWarnings("LockNotBeforeTry") // Closing unlocks.
    public static DirectAccess exclusive(Engine engine) {
        DirectAccess access = new DirectAccess(engine, true);
        engine.committer.writeLock().lock();
        return access;
    }

    /** Whether a write is acknowledged only once it is synced. */
    public static boolean syncsEveryWrite(Engine engine) {
        return engine.settings.syncsEveryWrite();
    }

    @Override
    public Engine engine() {
        return engine;
    }

    @Override
    public Catalog catalog() {
        return moment().view.catalog;
    }

    @Override
    public ReadPoint pin() {
        ReadPoint point = moment();
        point.now();
        if (held != null) {
            List<Mutation> mutations = held.mutations();
            while (indexed < mutations.size()) {
                heldIndex = heldIndex == null ? Memtable.onHeap() : heldIndex;
                heldIndex.apply(mutations.get(indexed), ++indexed);
            }
        }
        return requireNonNull(point.share(heldIndex, indexed, null));
    }

    private ReadPoint moment() {
        if (moment == null) {
            moment = engine.pin(readsApplied);
            sequence = Math.max(sequence, moment.sequence);
        }
        return moment;
    }

    /** The instant that decides expiry. Like the data, it stands still until the next write or {@link #refresh}. */
    public long now() {
        return moment().now();
    }

    /** The last write that has been made or could have been read. */
    public long sequence() {
        return sequence;
    }

    /** Makes the next read see the store as it is then. */
    public void refresh() {
        if (moment != null) {
            moment.close();
            moment = null;
        }
    }

    /** Returns whether the key has a value, which is then in the lookup. */
    public boolean get(TableState table, Lookup lookup) {
        if (held == null) {
            return moment().get(table, lookup);
        }
        try (ReadPoint point = pin()) {
            return point.get(table, lookup);
        }
    }

    public RowScan scan(TableState table, KeyRange range, boolean reverse) {
        return new RowScan(this, table.definition(), range, reverse);
    }

    /** Makes a byte table, unless there is a table of that name. */
    public TableState create(String name) {
        checkExclusive();
        engine.editor.createIfAbsent(name, () -> RowFormat.RAW);
        refresh();
        return catalog().require(name);
    }

    /** Applies the batch atomically, or holds it back if {@link #begin} has been called. */
    public void write(List<Mutation> batch) {
        checkExclusive();
        if (held != null) {
            held.addAll(batch);
        } else {
            refresh();
            sequence = engine.committer.apply(batch);
        }
    }

    /** Holds writes back until {@link #commit} or {@link #rollBack}. Reads see them meanwhile. */
    public void begin() {
        checkExclusive();
        held = new PendingWrites();
    }

    public void commit() {
        List<Mutation> batch = requireNonNull(held).mutations();
        rollBack();
        if (!batch.isEmpty()) {
            write(batch);
        }
    }

    /** Drops whatever is held back. */
    public void rollBack() {
        held = null;
        heldIndex = null;
        indexed = 0;
    }

    /** Watches a key from now on. The watch keeps the array, and outlives this access. */
    public Watches.Watch watch(TableState table, byte[] key) {
        checkExclusive();
        Lookup lookup = new Lookup(key);
        boolean present = get(table, lookup);
        return engine.committer.watches.add(table.id(), key, present, present ? lookup.expiresAt() : Mutation.NEVER);
    }

    /** Whether the key has been written or has expired, or its table has been dropped. */
    public boolean hasChanged(Watches.Watch watch) {
        checkExclusive();
        return watch.written || watch.expiresAt <= now() || catalog().find(watch.table) == null;
    }

    private void checkExclusive() {
        if (!exclusive) {
            throw new IllegalStateException("this needs exclusive access");
        }
    }

    @Override
    public void close() {
        try {
            refresh();
        } finally {
            if (exclusive) {
                engine.committer.writeLock().unlock();
            }
        }
    }
}
