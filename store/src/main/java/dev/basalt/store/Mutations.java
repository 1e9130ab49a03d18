package dev.basalt.store;

import dev.basalt.core.Lookup;
import dev.basalt.core.Mutation;
import dev.basalt.model.KeyRange;
import dev.basalt.model.Limits;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Makes the mutations that callers ask for, and refuses those past a limit before anything is copied or written. */
public final class Mutations {
    private Mutations() {}

    public static Mutation put(int table, byte[] key, byte[] value, long expiresAt) {
        Limits.check(key.length, Limits.KEY_BYTES, "bytes in a key");
        Limits.check(value.length, Limits.VALUE_BYTES, "bytes in a value");
        return new Mutation.Put(table, key, value, expiresAt);
    }

    public static Mutation delete(int table, byte[] key) {
        Limits.check(key.length, Limits.KEY_BYTES, "bytes in a key");
        return new Mutation.Delete(table, key);
    }

    /** None for an empty range. */
    public static List<Mutation> delete(int table, KeyRange range) {
        byte[] end = range.end();
        Limits.check(range.start().length, Limits.KEY_BYTES, "bytes in a key");
        // The end that just takes in a key is one byte longer than it.
        Limits.check(end == null ? 0 : end.length - 1, Limits.KEY_BYTES, "bytes in a key");
        return range.isEmpty() ? List.of() : List.of(new Mutation.DeleteRange(table, range));
    }

    /** Part of a millisecond counts as a whole one. */
    public static long expiry(Instant instant) {
        try {
            return instant.plusNanos(999_999).toEpochMilli();
        } catch (ArithmeticException | DateTimeException beyondAnyClock) {
            return instant.isAfter(Instant.EPOCH) ? Mutation.NEVER : Long.MIN_VALUE;
        }
    }

    /** When a key written now expires. Part of a millisecond counts as a whole one. */
    public static long expiry(Engine engine, Duration timeToLive) {
        if (!timeToLive.isPositive()) {
            throw new IllegalArgumentException("a time to live must be positive, not " + timeToLive);
        }
        try {
            return Math.addExact(engine.now(), timeToLive.plusNanos(999_999).toMillis());
        } catch (ArithmeticException beyondAnyClock) {
            return Mutation.NEVER;
        }
    }

    /** What an update of a key comes to, given what {@code before} found. Empty when it changes nothing. */
    @SuppressWarnings("ReferenceEquality") // The function says "no change" by returning its argument.
    static List<Mutation> updating(TableState table, Lookup before, boolean present, Scope.Update function) {
        byte[] value = present ? before.value() : null;
        byte[] after = function.apply(table.format(), value);
        if (after == value) {
            return List.of();
        }
        return List.of(
                after == null
                        ? delete(table.id(), before.key())
                        : put(table.id(), before.key(), after, present ? before.expiresAt() : Mutation.NEVER));
    }
}
