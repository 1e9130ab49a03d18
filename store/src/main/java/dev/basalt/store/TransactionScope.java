package dev.basalt.store;

import dev.basalt.core.Lookup;
import dev.basalt.core.Mutation;
import dev.basalt.memtable.Memtable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An optimistic transaction, for one thread. It reads a snapshot with its own writes on top, and commits only if all
 * that it read is still so, which makes it serializable at the moment of its commit.
 */
public final class TransactionScope implements Scope.Writable, AutoCloseable {
    /** With more writes than this to look through, most are looked through before other writers are held up. */
    private static final int WRITES_CHECKED_UNDER_LOCK = 1000;

    private final Engine engine;
    private final SnapshotScope start;
    private final PendingWrites writes = new PendingWrites();
    private final ReadSet reads = new ReadSet();
    /** Built only when a read follows a write. */
    private @Nullable Memtable indexedWrites;

    private int indexed;
    private long ownSequence;

    /** Begins at the applied watermark, so that transactions on one key can share a sync. */
    public TransactionScope(Engine engine) {
        engine.health.checkWritable();
        this.engine = engine;
        this.start = new SnapshotScope(engine.pin(true), "the transaction");
    }

    @Override
    public Engine engine() {
        return engine;
    }

    @Override
    public Catalog catalog() {
        return start.catalog();
    }

    @Override
    public ReadPoint pin() {
        List<Mutation> mutations = writes.mutations();
        if (indexed < mutations.size()) {
            indexedWrites = indexedWrites == null ? Memtable.onHeap() : indexedWrites;
            for (Mutation mutation : IndexWrites.expand(catalog(), mutations.subList(indexed, mutations.size()))) {
                indexedWrites.apply(mutation, ++ownSequence);
            }
            indexed = mutations.size();
        }
        return start.pin(indexedWrites, ownSequence, reads);
    }

    @Override
    public void write(List<Mutation> batch) {
        start.checkOpen();
        writes.addAll(batch);
    }

    @Override
    public void update(TableDefinition definition, byte[] key, Update function) {
        try (ReadPoint point = pin()) {
            TableState table = point.table(definition);
            Lookup before = new Lookup(key);
            write(Mutations.updating(table, before, point.get(table, before), function));
        }
    }

    /** Takes back the writes of {@code work} if it throws or they break a unique index. What it read still counts as read. */
    public void atomically(Runnable work) {
        start.checkOpen();
        int before = writes.mutations().size();
        try {
            work.run();
            checkUnique(before);
        } catch (Throwable failure) {
            writes.truncate(before);
            if (indexed > before) {
                indexedWrites = null;
                indexed = 0;
            }
            throw failure;
        }
    }

    /** An early answer for the writes from this one on. The commit checks again, against the rows of its moment. */
    private void checkUnique(int from) {
        List<Mutation> mutations = writes.mutations();
        if (start.isClosed()
                || catalog().indexes().stream()
                        .noneMatch(index -> index.definition().isEnforced())) {
            return;
        }
        List<Mutation> expanded = IndexWrites.expand(catalog(), mutations.subList(from, mutations.size()));
        if (IndexWrites.needsCheck(catalog(), expanded)) {
            try (ReadPoint after = pin()) {
                IndexWrites.checkUnique(after, expanded);
            }
        }
    }

    /** Ends the transaction. Returns false, having written nothing, if something that it read has changed. */
    public boolean tryCommit() {
        start.checkOpen();
        long sequence;
        try (start) {
            sequence = writes.mutations().isEmpty() ? start.moment().sequence : applyIfUnchanged();
        } catch (IllegalStateException e) {
            throw engine.explain(e);
        }
        engine.committer.awaitPublished(sequence < 0 ? engine.committer.applied() : sequence);
        return sequence >= 0;
    }

    private long applyIfUnchanged() {
        ReadPoint began = start.moment();
        if (engine.committer.applied() - began.sequence <= WRITES_CHECKED_UNDER_LOCK) {
            return applyIfUnchangedSince(began);
        }
        try (ReadPoint recent = engine.pin(true)) {
            return reads.holdsBetween(began, recent) ? applyIfUnchangedSince(recent) : -1;
        }
    }

    private long applyIfUnchangedSince(ReadPoint checked) {
        return engine.committer.applyIf(writes.mutations(), () -> {
            try (ReadPoint latest = engine.pin(true)) {
                return reads.holdsBetween(checked, latest);
            }
        });
    }

    /** Discards the writes, if they were not committed. What was read is durable by the time this returns. */
    @Override
    public void close() {
        if (!start.isClosed()) {
            start.close();
            if (!engine.health.isClosed()) {
                engine.committer.awaitPublished(start.moment().sequence);
            }
        }
    }
}
