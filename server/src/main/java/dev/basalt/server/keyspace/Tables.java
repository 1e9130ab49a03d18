package dev.basalt.server.keyspace;

import dev.basalt.core.Lookup;
import dev.basalt.core.Mutation;
import dev.basalt.model.KeyRange;
import dev.basalt.model.Limits;
import dev.basalt.model.SchemaException;
import dev.basalt.server.resp.ClientMemory;
import dev.basalt.store.Catalog;
import dev.basalt.store.DirectAccess;
import dev.basalt.store.Mutations;
import dev.basalt.store.RowScan;
import dev.basalt.store.TableState;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The tables of all databases, through one access to the store. A table that is missing reads as empty, and is made by
 * its first write. Writes are staged, unseen by reads, until the command that makes them has succeeded.
 */
public final class Tables {
    private static final int PARTS = Part.values().length;

    /** The objects around a staged write. */
    private static final int BYTES_PER_WRITE = 64;

    final DirectAccess access;
    private final ClientMemory.Share memory;
    private final List<Mutation> staged = new ArrayList<>();
    private long stagedBytes;
    private long bytesRead;

    // The tables of one database in one catalog, since a search by name for each get would show.
    private final @Nullable TableState[] known = new TableState[PARTS];
    private int knownParts;
    private int knownDatabase;
    private @Nullable Catalog knownCatalog;

    /** Staged writes are charged to {@code memory}, and stay charged once applied, until the caller resets it. */
    public Tables(DirectAccess access, ClientMemory.Share memory) {
        this.access = access;
        this.memory = memory;
    }

    /** The same client's tables, through another access. */
    public Tables through(DirectAccess other) {
        return new Tables(other, memory);
    }

    /** The size of what has been copied out of the store so far. */
    public long bytesRead() {
        return bytesRead;
    }

    private byte[] counted(byte[] copy) {
        bytesRead += copy.length;
        return copy;
    }

    /** Writes what is staged, atomically. */
    public void apply() {
        if (!staged.isEmpty()) {
            access.write(staged);
            staged.clear();
            stagedBytes = 0;
        }
    }

    public void discard() {
        staged.clear();
        memory.add(-stagedBytes);
        stagedBytes = 0;
    }

    @Nullable
    // Every change to the tables makes a new catalog. The ordinals are not stored.
    @SuppressWarnings({"ReferenceEquality", "EnumOrdinal"})
    TableState find(int database, Part part) {
        Catalog catalog = access.catalog();
        if (catalog != knownCatalog || database != knownDatabase) {
            knownCatalog = catalog;
            knownDatabase = database;
            knownParts = 0;
            Arrays.fill(known, null);
        }
        int bit = 1 << part.ordinal();
        if ((knownParts & bit) == 0) {
            TableState table = catalog.find(part.table(database));
            known[part.ordinal()] = table == null ? null : checked(table);
            knownParts |= bit;
        }
        return known[part.ordinal()];
    }

    TableState require(int database, Part part) {
        TableState table = find(database, part);
        return table != null ? table : checked(access.create(part.table(database)));
    }

    private static TableState checked(TableState table) {
        if (table.definition().isTyped()) {
            throw new SchemaException("table " + table.definition().name()
                    + " is typed, and the keyspace needs its name for a byte table");
        }
        return table;
    }

    /** Null if the key is absent. */
    @Nullable
    Lookup get(int database, Part part, byte[] key) {
        TableState table = find(database, part);
        if (table == null || key.length > Limits.KEY_BYTES) {
            return null;
        }
        Lookup lookup = new Lookup(key);
        boolean found = access.get(table, lookup);
        bytesRead += lookup.value().length;
        return found ? lookup : null;
    }

    /** Null if there is no such table. */
    @Nullable
    RowScan scan(int database, Part part, KeyRange range, boolean reverse) {
        TableState table = find(database, part);
        return table == null ? null : access.scan(table, range, reverse);
    }

    /** Visits the live entries of a range until the visitor returns false. */
    void walk(int database, Part part, KeyRange range, boolean reverse, Visitor visitor) {
        try (RowScan scan = scan(database, part, range, reverse)) {
            while (scan != null && scan.next()) {
                if (!visitor.visit(
                        counted(scan.entry().copyKey()),
                        () -> counted(scan.entry().copyValue()))) {
                    return;
                }
            }
        }
    }

    void put(int database, Part part, byte[] key, byte[] value, long expiresAt) {
        stage(Mutations.put(require(database, part).id(), key, value, expiresAt));
    }

    void delete(int database, Part part, byte[] key) {
        TableState table = find(database, part);
        if (table != null) {
            stage(Mutations.delete(table.id(), key));
        }
    }

    void delete(int database, Part part, KeyRange range) {
        TableState table = find(database, part);
        if (table != null) {
            Mutations.delete(table.id(), range).forEach(this::stage);
        }
    }

    private void stage(Mutation mutation) {
        long bytes = mutation.payloadBytes() + BYTES_PER_WRITE;
        Limits.check(stagedBytes + bytes, Limits.BATCH_BYTES, "bytes in a batch");
        memory.add(bytes);
        stagedBytes += bytes;
        staged.add(mutation);
    }
}
