package dev.basalt.sql.rows;

import dev.basalt.query.rows.QueryMemory;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** Charges Java values against a statement's memory limit. Sizes are estimates, with room for a collection's entry. */
public final class Holding implements AutoCloseable {
    private static final int ROW_BYTES = 64;
    private static final int VALUE_BYTES = 24;
    private static final int OBJECT_BYTES = 72;

    private final QueryMemory memory;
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
        memory.reserve(size);
        bytes += size;
    }

    public long bytes() {
        return bytes;
    }

    /** Gives everything back. It may be used again. */
    @Override
    public void close() {
        add(-bytes);
    }
}
