package dev.basalt;

import dev.basalt.core.Mutation;
import dev.basalt.model.KeyRange;
import dev.basalt.store.Mutations;
import dev.basalt.store.Scope;
import dev.basalt.store.TableDefinition;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A table of bytes to bytes. The arrays given to it are the caller's again once a call returns. */
public final class Table extends TableReader {
    private final Scope.Writable writer;

    Table(Scope.Writable scope, TableDefinition table) {
        super(scope, table);
        this.writer = scope;
    }

    /** Sets the key's value, and clears any expiry that it had. */
    public void put(byte[] key, byte[] value) {
        writer.write(putting(key, value, Mutation.NEVER));
    }

    /** Sets a value that reads as absent once {@code timeToLive} has passed. */
    public void put(byte[] key, byte[] value, Duration timeToLive) {
        writer.write(putting(key, value, expiryAfter(timeToLive)));
    }

    /** Sets a value that reads as absent from {@code expiresAt} on, which may have passed already. */
    public void put(byte[] key, byte[] value, Instant expiresAt) {
        writer.write(putting(key, value, Mutations.expiry(expiresAt)));
    }

    public void delete(byte[] key) {
        writer.write(deleting(key));
    }

    /** Deletes every key in the range, at a cost that does not depend on how many there are. */
    public void delete(KeyRange range) {
        writer.write(Mutations.delete(table.id(), range));
    }

    /**
     * Replaces the key's value only if it is {@code expected}, and returns whether it was. Null stands for an absent
     * key on either side. The key keeps its expiry.
     */
    public boolean compareAndSet(byte[] key, byte @Nullable [] expected, byte @Nullable [] replacement) {
        boolean[] matched = {false};
        writer.update(table, key, (_, value) -> {
            matched[0] = Arrays.equals(value, expected);
            return matched[0] ? replacement : value;
        });
        return matched[0];
    }

    /**
     * Atomically replaces the key's value with what {@code function} makes of it, and returns that. Null stands for an
     * absent key on either side. The key keeps its expiry. The function runs again if another writer got in first, so
     * it must have no other effect.
     */
    public byte @Nullable [] update(byte[] key, UnaryOperator<byte @Nullable []> function) {
        AtomicReference<byte @Nullable []> result = new AtomicReference<>();
        writer.update(table, key, (_, value) -> {
            // A copy, so that the function may change the array in place.
            result.set(function.apply(value == null ? null : value.clone()));
            return result.get();
        });
        return result.get();
    }

    List<Mutation> putting(byte[] key, byte[] value, long expiresAt) {
        return List.of(Mutations.put(table.id(), key, value, expiresAt));
    }

    List<Mutation> deleting(byte[] key) {
        return List.of(Mutations.delete(table.id(), key));
    }
}
