package dev.basalt;

import dev.basalt.core.Mutation;
import dev.basalt.model.KeyRange;
import dev.basalt.store.Engine;
import dev.basalt.store.Mutations;
import dev.basalt.store.PendingWrites;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes that {@link Basalt#write} applies together or not at all, in the order given, across the tables of one store.
 * It copies what it is given, and is for one thread at a time. A time to live counts from the call that adds the write.
 */
public final class Batch {
    private final PendingWrites writes = new PendingWrites();
    private @Nullable Engine store;

    public Batch() {}

    public Batch put(Table table, byte[] key, byte[] value) {
        return add(table, table.putting(key, value, Mutation.NEVER));
    }

    public Batch put(Table table, byte[] key, byte[] value, Duration timeToLive) {
        return add(table, table.putting(key, value, table.expiryAfter(timeToLive)));
    }

    public Batch put(Table table, byte[] key, byte[] value, Instant expiresAt) {
        return add(table, table.putting(key, value, Mutations.expiry(expiresAt)));
    }

    public Batch delete(Table table, byte[] key) {
        return add(table, table.deleting(key));
    }

    public Batch delete(Table table, KeyRange range) {
        return add(table, Mutations.delete(table.table.id(), range));
    }

    public <R> Batch put(RecordTable<R> table, R row) {
        return add(table, table.putting(row, Mutation.NEVER));
    }

    public <R> Batch put(RecordTable<R> table, R row, Duration timeToLive) {
        return add(table, table.putting(row, table.expiryAfter(timeToLive)));
    }

    public <R> Batch put(RecordTable<R> table, R row, Instant expiresAt) {
        return add(table, table.putting(row, Mutations.expiry(expiresAt)));
    }

    public Batch delete(RecordTable<?> table, Object... key) {
        return add(table, table.deleting(key));
    }

    public Batch delete(RecordTable<?> table, KeyRange range) {
        return add(table, Mutations.delete(table.table.id(), range));
    }

    /** How many writes it holds. */
    public int size() {
        return writes.mutations().size();
    }

    public void clear() {
        writes.clear();
        store = null;
    }

    private Batch add(TableHandle table, List<Mutation> mutations) {
        checkStore(table.scope.engine());
        writes.addAll(mutations);
        store = table.scope.engine();
        return this;
    }

    List<Mutation> mutationsFor(Engine engine) {
        checkStore(engine);
        return writes.mutations();
    }

    private void checkStore(Engine engine) {
        if (store != null && !store.equals(engine)) {
            throw new IllegalArgumentException("the batch holds writes to the tables of another open store");
        }
    }
}
