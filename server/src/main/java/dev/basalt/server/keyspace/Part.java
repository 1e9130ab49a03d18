package dev.basalt.server.keyspace;

import com.google.common.collect.ImmutableList;
import java.util.stream.IntStream;

/** The byte tables that make up a database. Numbers in them are eight bytes, big-endian. */
enum Part {
    /** Key to value, both unchanged. */
    STRINGS(""),

    /** Key to the hash's id and number of fields. */
    HASHES("_hashes"),

    /** A hash's id and a field to the field's value. The empty key holds the last id given out. */
    FIELDS("_hash_fields"),

    /** An expiry and a hash's id to its key. A header expires by itself, and this finds the fields that it leaves. */
    EXPIRIES("_hash_expiries");

    private final ImmutableList<String> tables;

    Part(String suffix) {
        tables = IntStream.range(0, Keyspace.DATABASES)
                .mapToObj(database -> (database == 0 ? "kv" : "kv_db" + database) + suffix)
                .collect(ImmutableList.toImmutableList());
    }

    String table(int database) {
        return tables.get(database);
    }
}
