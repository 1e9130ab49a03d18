package dev.basalt;

import dev.basalt.core.Lookup;
import dev.basalt.model.KeyRange;
import dev.basalt.store.ReadPoint;
import dev.basalt.store.RowScan;
import dev.basalt.store.Scope;
import dev.basalt.store.TableDefinition;
import dev.basalt.store.TableState;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads a table of bytes to bytes. Keys sort as unsigned bytes. Arrays that it returns are the caller's own. */
public sealed class TableReader extends TableHandle permits Table {
    TableReader(Scope scope, TableDefinition table) {
        super(scope, table, false);
    }

    /** The key's value, or null when it is absent. */
    public byte @Nullable [] get(byte[] key) {
        Lookup lookup = new Lookup(key);
        return find(lookup) ? lookup.value() : null;
    }

    /**
     * Copies the key's value to the start of {@code buffer}, and returns its length, or -1 when it is absent. A length
     * above the buffer's means that the value did not fit and was not copied.
     */
    public int get(byte[] key, byte[] buffer) {
        Lookup lookup = new Lookup(key, buffer);
        return find(lookup) ? lookup.valueLength() : -1;
    }

    /** The values of several keys at one moment, in the keys' order, with null for each that is absent. */
    public List<byte @Nullable []> getAll(List<byte[]> keys) {
        List<byte @Nullable []> values = new ArrayList<>(keys.size());
        try (ReadPoint point = scope.pin()) {
            TableState state = point.table(table);
            for (byte[] key : keys) {
                Lookup lookup = new Lookup(key);
                values.add(point.get(state, lookup) ? lookup.value() : null);
            }
        }
        return values;
    }

    /** When the key will expire; empty if it never will, or is absent. */
    public Optional<Instant> expiresAt(byte[] key) {
        return expiryOf(key);
    }

    /** The range as it is at this moment, in key order. */
    public Cursor scan(KeyRange range) {
        return new Cursor(new RowScan(scope, table, range, false));
    }

    public Cursor scanReverse(KeyRange range) {
        return new Cursor(new RowScan(scope, table, range, true));
    }
}
