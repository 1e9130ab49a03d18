package dev.basalt.server.keyspace;

import static dev.basalt.core.Mutation.NEVER;

import com.google.common.primitives.Bytes;
import com.google.common.primitives.Longs;
import dev.basalt.core.Lookup;
import dev.basalt.model.KeyRange;
import dev.basalt.model.Limits;
import dev.basalt.server.keyspace.Value.Hash;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The hashes of one database. Each field is an entry of its own, so a hash's size does not change what a field costs. */
public record Hashes(Tables tables, int database) {
    private static final byte[] EMPTY = {};

    /** Files keep their range deletes on the heap, so a hash with no more fields than this is deleted one by one. */
    private static final int FEW_FIELDS = 64;

    @Nullable
    Hash header(byte[] key) {
        Lookup header = tables.get(database, Part.HASHES, key);
        return header == null ? null : Hash.decode(header.value(), header.expiresAt());
    }

    /** A hash with no fields, which exists once it is saved with some. A command makes at most one. */
    public Hash create() {
        Lookup last = tables.get(database, Part.FIELDS, EMPTY);
        long id = last == null ? 1 : Longs.fromByteArray(last.value()) + 1;
        tables.put(database, Part.FIELDS, EMPTY, Longs.toByteArray(id), NEVER);
        return new Hash(id, 0, NEVER);
    }

    public byte @Nullable [] get(@Nullable Hash hash, byte[] field) {
        Lookup found =
                hash == null || hash.size() == 0 ? null : tables.get(database, Part.FIELDS, fieldKey(hash.id(), field));
        return found == null ? null : found.value();
    }

    /** Like {@link #remove}, this must be followed by {@link #save}. */
    public void put(Hash hash, byte[] field, byte[] value) {
        Limits.check(field.length, Limits.KEY_BYTES - Long.BYTES, "bytes in a field");
        tables.put(database, Part.FIELDS, fieldKey(hash.id(), field), value, NEVER);
    }

    public void remove(Hash hash, byte[] field) {
        tables.delete(database, Part.FIELDS, fieldKey(hash.id(), field));
    }

    /** Writes the header of a hash whose fields have changed, or deletes it if none is left. */
    public void save(byte[] key, Hash hash, long addedFields) {
        Hash changed = new Hash(hash.id(), hash.size() + addedFields, hash.expiresAt());
        if (changed.size() == 0) {
            deleteHeader(key, hash);
        } else {
            tables.put(database, Part.HASHES, key, changed.encode(), hash.expiresAt());
        }
    }

    /** Visits the fields in a range, in order. */
    public void walk(Hash hash, KeyRange fields, Visitor visitor) {
        byte[] end = fields.end();
        KeyRange range = KeyRange.between(
                fieldKey(hash.id(), fields.start()),
                end == null ? fieldsOf(hash.id()).end() : fieldKey(hash.id(), end));
        tables.walk(
                database,
                Part.FIELDS,
                range,
                false,
                (key, value) -> visitor.visit(Arrays.copyOfRange(key, Long.BYTES, key.length), value));
    }

    /** Puts a hash's header under a key, with the given expiry. */
    void place(byte[] key, Hash hash, long expiresAt) {
        forgetExpiry(hash);
        tables.put(database, Part.HASHES, key, hash.encode(), expiresAt);
        if (expiresAt != NEVER) {
            tables.put(database, Part.EXPIRIES, expiryKey(expiresAt, hash.id()), key, NEVER);
        }
    }

    void copy(Hashes source, Hash original, byte[] key) {
        Hash copy = new Hash(create().id(), original.size(), NEVER);
        source.walk(original, KeyRange.all(), (field, value) -> {
            put(copy, field, value.get());
            return true;
        });
        place(key, copy, original.expiresAt());
    }

    boolean deleteIfPresent(byte[] key) {
        Hash hash = header(key);
        if (hash != null) {
            deleteHeader(key, hash);
            deleteFields(hash.id());
        }
        return hash != null;
    }

    private void deleteHeader(byte[] key, Hash hash) {
        tables.delete(database, Part.HASHES, key);
        forgetExpiry(hash);
    }

    private void forgetExpiry(Hash hash) {
        if (hash.expiresAt() != NEVER) {
            tables.delete(database, Part.EXPIRIES, expiryKey(hash.expiresAt(), hash.id()));
        }
    }

    private void deleteFields(long id) {
        List<byte[]> first = new ArrayList<>();
        tables.walk(
                database, Part.FIELDS, fieldsOf(id), false, (key, _) -> first.add(key) && first.size() <= FEW_FIELDS);
        if (first.size() > FEW_FIELDS) {
            tables.delete(database, Part.FIELDS, fieldsOf(id));
        } else {
            first.forEach(key -> tables.delete(database, Part.FIELDS, key));
        }
    }

    /** Visits the entries of {@link Part#EXPIRIES} that are due, from the given one on. */
    void walkExpired(byte[] from, Visitor visitor) {
        byte[] end = Longs.toByteArray(tables.access.now() + 1);
        tables.walk(database, Part.EXPIRIES, KeyRange.between(from, end), false, visitor);
    }

    /** Deletes what an expired hash has left. */
    void sweep(byte[] expiryKey, byte[] key) {
        tables.delete(database, Part.EXPIRIES, expiryKey);
        deleteFields(Longs.fromByteArray(Arrays.copyOfRange(expiryKey, Long.BYTES, expiryKey.length)));
        // Or a clock that is set back would revive the header without its fields.
        if (header(key) == null) {
            tables.delete(database, Part.HASHES, key);
        }
    }

    private static byte[] fieldKey(long id, byte[] field) {
        return Bytes.concat(Longs.toByteArray(id), field);
    }

    private static KeyRange fieldsOf(long id) {
        return KeyRange.prefix(Longs.toByteArray(id));
    }

    private static byte[] expiryKey(long expiresAt, long id) {
        return Bytes.concat(Longs.toByteArray(expiresAt), Longs.toByteArray(id));
    }
}
