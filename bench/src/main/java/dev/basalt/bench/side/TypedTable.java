package dev.basalt.bench.side;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** One thread's handle to a table of rows or records. */
public interface TypedTable<R> {
    void put(R row);

    /** Writes one batch. */
    void putAll(List<R> rows);

    @Nullable
    R get(Object... key);
}
