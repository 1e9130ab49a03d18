package dev.basalt.server.keyspace;

import dev.basalt.Basalt;
import dev.basalt.core.EntryCursor;
import dev.basalt.core.Keys;
import dev.basalt.core.Lookup;
import dev.basalt.model.KeyRange;
import dev.basalt.server.keyspace.Value.Hash;
import dev.basalt.server.keyspace.Value.Text;
import dev.basalt.server.resp.ErrorReply;
import dev.basalt.store.RowScan;
import dev.basalt.store.Watches.Watch;
import java.util.List;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * One numbered database. A key is a string or a hash. The embedded API can put a string under a hash's key; the string
 * then hides the hash, and a command that replaces or deletes the key removes both.
 */
public record Keyspace(Tables tables, int database) {
    public static final int DATABASES = 16;

    /** The instant that decides expiry. */
    public long now() {
        return tables.access.now();
    }

    public Keyspace inDatabase(int other) {
        return new Keyspace(tables, other);
    }

    public Hashes hashes() {
        return new Hashes(tables, database);
    }

    /** Makes the first table of strings, so that SQL finds it before anything is set. Refuses a typed one. */
    public static void prepare(Basalt store) {
        if (!store.engine().isReadOnly()) {
            store.table(Part.STRINGS.table(0));
        }
    }

    public @Nullable Value find(byte[] key) {
        Lookup string = tables.get(database, Part.STRINGS, key);
        return string != null ? new Text(string.value(), string.expiresAt()) : hashes().header(key);
    }

    /** Refuses a key of another type, as does {@link #hash}. */
    public @Nullable Text text(byte[] key) {
        return as(Text.class, find(key));
    }

    public @Nullable Hash hash(byte[] key) {
        return as(Hash.class, find(key));
    }

    private static <V extends Value> @Nullable V as(Class<V> type, @Nullable Value value) {
        if (value != null && !type.isInstance(value)) {
            throw new ErrorReply("WRONGTYPE Operation against a key holding the wrong kind of value");
        }
        return type.cast(value);
    }

    /** Replaces whatever the key holds. */
    public void put(byte[] key, byte[] value, long expiresAt) {
        tables.put(database, Part.STRINGS, key, value, expiresAt);
        hashes().deleteIfPresent(key);
    }

    /** Returns whether there was such a key. */
    public boolean delete(byte[] key) {
        boolean wasText = tables.get(database, Part.STRINGS, key) != null;
        if (wasText) {
            tables.delete(database, Part.STRINGS, key);
        }
        boolean wasHash = hashes().deleteIfPresent(key);
        return wasText || wasHash;
    }

    /** {@code value} is what the key holds. An instant that has passed deletes it. */
    public void expire(byte[] key, Value value, long expiresAt) {
        if (expiresAt <= now()) {
            delete(key);
            return;
        }
        switch (value) {
            case Text text -> put(key, text.bytes(), expiresAt);
            case Hash hash -> hashes().place(key, hash, expiresAt);
        }
    }

    /** {@code value} is what {@code from} holds. Whatever {@code to} holds is replaced. */
    public void rename(byte[] from, Value value, byte[] to) {
        switch (value) {
            case Text text -> {
                delete(from);
                put(to, text.bytes(), text.expiresAt());
            }
            case Hash hash -> {
                delete(to);
                tables.delete(database, Part.HASHES, from);
                hashes().place(to, hash, hash.expiresAt());
            }
        }
    }

    /** Replaces whatever the key holds with a copy of a value of {@code source}. */
    public void copy(Keyspace source, Value value, byte[] key) {
        switch (value) {
            case Text text -> put(key, text.bytes(), text.expiresAt());
            case Hash hash -> {
                delete(key);
                hashes().copy(source.hashes(), hash, key);
            }
        }
    }

    public void clear() {
        for (Part part : Part.values()) {
            tables.delete(database, part, KeyRange.all());
        }
    }

    /** Every change to a hash writes its header, so two watches see all that can happen to a key. */
    public List<Watch> watch(byte[] key) {
        var strings = tables.require(database, Part.STRINGS);
        var hashes = tables.require(database, Part.HASHES);
        return List.of(tables.access.watch(strings, key), tables.access.watch(hashes, key));
    }

    public void walkStrings(KeyRange range, boolean reverse, Visitor visitor) {
        tables.walk(database, Part.STRINGS, range, reverse, visitor);
    }

    /** Visits the keys of both types in order, each with the name of its type, until the visitor returns false. */
    public void walkKeys(KeyRange range, BiPredicate<EntryCursor, String> visitor) {
        try (RowScan strings = tables.scan(database, Part.STRINGS, range, false);
                RowScan hashes = tables.scan(database, Part.HASHES, range, false)) {
            EntryCursor string = advance(strings);
            EntryCursor hash = advance(hashes);
            while (true) {
                int order = hash == null
                        ? -1
                        : string == null
                                ? 1
                                : Keys.compare(string.key(), string.keyLength(), hash.key(), hash.keyLength());
                EntryCursor first = order <= 0 ? string : hash;
                if (first == null || !visitor.test(first, order <= 0 ? Text.TYPE : Hash.TYPE)) {
                    return;
                }
                string = order <= 0 ? advance(strings) : string;
                hash = order >= 0 ? advance(hashes) : hash;
            }
        }
    }

    private static @Nullable EntryCursor advance(@Nullable RowScan scan) {
        return scan != null && scan.next() ? scan.entry() : null;
    }
}
