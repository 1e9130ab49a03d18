package dev.basalt.sql.rows;

import dev.basalt.query.rows.QueryMemory;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** Charges Java values against a statement's memory limit. Sizes are estimates, with room for a collection's entry. */
public final class Holding implements AutoCloseable {
    private static final int ROW_BYTES = 64;
    private static final int VALUE_BYTES = 24;
    private static final int OBJECT_BYTES = 72;

    /** The account is shared and locked, so it is asked for up to this much more than is needed. */
    private static final long MOST_AHEAD = 16 << 10;

    private final QueryMemory memory;
    private long reserved;
    private long bytes;

    Holding(QueryMemory memory) {
        this.memory = memory;
    }

    public void add(@Nullable Object[] row) {
        long size = ROW_BYTES;
        for (Object value : row) {
            size += switch (value) {
                case null -> Integer.BYTES;
                case String text -> OBJECT_BYTES + 2L * text.length();
                case byte[] string -> VALUE_BYTES + string.length;
                case BigDecimal _ -> OBJECT_BYTES;
                case Number _, Boolean _ -> VALUE_BYTES;
                default -> OBJECT_BYTES;
            };
        }
        add(size);
    }

    public void add(long size) {
        if (bytes + size > reserved) {
            long more = size + Math.min(bytes, MOST_AHEAD);
            memory.reserve(more);
            reserved += more;
        }
        bytes += size;
    }

    public long bytes() {
        return bytes;
    }

    /** Starts counting again, within what has been reserved. */
    void clear() {
        bytes = 0;
    }

    /** Gives everything back. It may be used again. */
    @Override
    public void close() {
        memory.reserve(-reserved);
        reserved = 0;
        clear();
    }
}
