package dev.basalt;

import dev.basalt.core.Mutation;
import dev.basalt.core.io.ByteWriter;
import dev.basalt.core.row.Cells;
import dev.basalt.core.row.RowFormat;
import dev.basalt.model.KeyRange;
import dev.basalt.model.Row;
import dev.basalt.model.SchemaException;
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

/** A typed table, of records or of {@link Row}s. A value that its column cannot hold exactly is refused. */
public final class RecordTable<R> extends RecordReader<R> {
    private final Scope.Writable writer;

    RecordTable(Scope.Writable scope, TableDefinition table, Shape<R> shape) {
        super(scope, table, shape);
        this.writer = scope;
    }

    /** Adds the row, or replaces the one with its key and clears any expiry that it had. */
    public void put(R row) {
        writer.write(putting(row, Mutation.NEVER));
    }

    /** Puts a row that reads as absent once {@code timeToLive} has passed. */
    public void put(R row, Duration timeToLive) {
        writer.write(putting(row, expiryAfter(timeToLive)));
    }

    /** Puts a row that reads as absent from {@code expiresAt} on, which may have passed already. */
    public void put(R row, Instant expiresAt) {
        writer.write(putting(row, Mutations.expiry(expiresAt)));
    }

    public void delete(Object... key) {
        writer.write(deleting(key));
    }

    /** Deletes every row in the range, at a cost that does not depend on how many there are. */
    public void delete(KeyRange range) {
        writer.write(Mutations.delete(table.id(), range));
    }

    /**
     * Replaces a row only if it is {@code expected}, and returns whether it was. Null stands for an absent row on one
     * side or the other; two rows must have the same key. The row keeps its expiry.
     */
    public boolean compareAndSet(@Nullable R expected, @Nullable R replacement) {
        R either = expected != null ? expected : replacement;
        if (either == null) {
            throw new IllegalArgumentException("the expected row or its replacement must be given, for the key");
        }
        RowFormat before = format();
        byte[] key = keyOf(before, cells(before, either));
        boolean[] matched = {false};
        writer.update(table, key, (format, value) -> {
            matched[0] =
                    Arrays.equals(value == null ? null : format.upToDate(key, value), valueOf(format, key, expected));
            return matched[0] ? valueOf(format, key, replacement) : value;
        });
        return matched[0];
    }

    /**
     * Atomically replaces the row of this key with what {@code function} makes of it, and returns that. Null stands for
     * an absent row on either side. The row keeps its key and its expiry. The function runs again if another writer got
     * in first, so it must have no other effect.
     */
    public @Nullable R update(UnaryOperator<@Nullable R> function, Object... key) {
        byte[] stored = format().current().wholeKey(key);
        AtomicReference<@Nullable R> result = new AtomicReference<>();
        writer.update(table, stored, (format, value) -> {
            result.set(
                    function.apply(value == null ? null : decode(format, stored, stored.length, value, value.length)));
            return valueOf(format, stored, result.get());
        });
        return result.get();
    }

    List<Mutation> putting(R row, long expiresAt) {
        RowFormat format = format();
        Cells cells = cells(format, row);
        return List.of(
                Mutations.put(table.id(), keyOf(format, cells), format.current().value(cells), expiresAt));
    }

    List<Mutation> deleting(Object[] key) {
        return List.of(Mutations.delete(table.id(), format().current().wholeKey(key)));
    }

    private Cells cells(RowFormat format, R row) {
        Cells cells = format.current().newCells();
        mapping(format).write(row, cells);
        return cells;
    }

    private static byte[] keyOf(RowFormat format, Cells cells) {
        ByteWriter key = new ByteWriter(32);
        format.current().writeKey(cells, key);
        return key.toArray();
    }

    private byte @Nullable [] valueOf(RowFormat format, byte[] key, @Nullable R row) {
        if (row == null) {
            return null;
        }
        Cells cells = cells(format, row);
        if (!Arrays.equals(key, keyOf(format, cells))) {
            throw new SchemaException("an update of a row in table " + name() + " cannot change its key");
        }
        return format.current().value(cells);
    }
}
