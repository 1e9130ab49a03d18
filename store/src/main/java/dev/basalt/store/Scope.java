package dev.basalt.store;

import dev.basalt.core.Mutation;
import dev.basalt.core.row.RowFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a table handle reads and writes through: the live store, a snapshot, or a transaction. */
public interface Scope {
    Engine engine();

    /** The tables as this scope sees them. */
    Catalog catalog();

    ReadPoint pin();

    /** A scope that also takes writes. */
    interface Writable extends Scope {
        /** Applies the batch atomically. Its arrays are the caller's again on return. */
        void write(List<Mutation> batch);

        /** Reads a key and writes what the function makes of it, as one atomic step. The key keeps its expiry. */
        void update(TableDefinition table, byte[] key, Update function);
    }

    /** May be called more than once, so it has no effect but its result. */
    interface Update {
        /** Null means absent. Returning {@code value} itself writes nothing. */
        byte @Nullable [] apply(RowFormat format, byte @Nullable [] value);
    }
}
