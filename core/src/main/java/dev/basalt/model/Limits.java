package dev.basalt.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Locale;

/** The largest things that a store accepts. */
public final class Limits {
    public static final int KEY_BYTES = 64 << 10;
    public static final int VALUE_BYTES = 256 << 20;
    /** Counts keys and values, and {@link #BATCH_BYTES_PER_WRITE} for each write. */
    public static final int BATCH_BYTES = 1 << 30;

    public static final int BATCH_BYTES_PER_WRITE = 32;
    public static final int COLUMNS = 4096;
    public static final int TAGS = 1024;
    public static final int JSON_DEPTH = 256;
    public static final int DECIMAL_DIGITS = 38;
    public static final int NAME_CHARACTERS = 1024;

    private Limits() {}

    /** Refuses {@code actual} when it is over {@code limit}; {@code what} reads like "bytes in a key". */
    public static void check(long actual, long limit, String what) {
        if (actual > limit) {
            throw new LimitException(
                    String.format(Locale.ROOT, "%,d %s is over the limit of %,d", actual, what, limit));
        }
    }

    /** Refuses a table or column name that is empty, too long or not valid Unicode. */
    public static void checkName(String name, String kind) {
        if (name.isEmpty() || !UTF_8.newEncoder().canEncode(name)) {
            throw new SchemaException("the " + kind + "'s name must be valid text, and not empty");
        }
        check(name.length(), NAME_CHARACTERS, "characters in the " + kind + "'s name");
    }
}
