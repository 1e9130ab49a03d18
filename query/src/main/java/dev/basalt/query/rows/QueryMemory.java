package dev.basalt.query.rows;

import dev.basalt.model.ClosedException;
import dev.basalt.model.LimitException;
import dev.basalt.model.Limits;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The heap that a query may hold. Whatever grows with the data is reserved here before it is allocated, so a query
 * fails with a message while the store still has room to work. Any thread may call.
 */
public final class QueryMemory implements AutoCloseable {
    /** What all the queries in a JVM may hold together. */
    public static final long SHARED_BYTES = Runtime.getRuntime().maxMemory() / 5 * 2;

    private static final QueryMemory SHARED = new QueryMemory(null, SHARED_BYTES);
    private static final int MAX_ARRAY_LENGTH = 1 << 30;

    private final @Nullable QueryMemory whole;
    private final long limit;
    private long held;
    private boolean closed;

    private QueryMemory(@Nullable QueryMemory whole, long limit) {
        this.whole = whole;
        this.limit = limit;
    }

    public static QueryMemory limitedTo(long bytes) {
        return new QueryMemory(SHARED, bytes);
    }

    /** For a buffer that bounds itself. */
    public static QueryMemory unaccounted() {
        return new QueryMemory(null, Long.MAX_VALUE);
    }

    /** An account within this one, which can be closed sooner. */
    public QueryMemory part() {
        return new QueryMemory(this, Long.MAX_VALUE);
    }

    /** Throws {@link LimitException} if there is no room. A negative number gives bytes back. */
    public synchronized void reserve(long bytes) {
        if (closed) {
            if (bytes > 0) {
                throw new ClosedException("the query");
            }
            return;
        }
        if (bytes > limit - held) {
            String size = limit >= 1 << 20 ? (limit >> 20) + " MiB" : limit + " bytes";
            throw new LimitException(
                    whole == null
                            ? "the query ran out of memory: all queries together may hold " + size
                                    + " of this JVM's heap; narrow it, or raise -Xmx"
                            : "the query needs more than its memory limit of " + size
                                    + "; narrow it, or raise the limit");
        }
        if (whole != null) {
            whole.reserve(bytes);
        }
        held += bytes;
    }

    /** A copy of another length, charged in place of the original. */
    public long[] resize(long[] array, long length) {
        reserveArray(array.length, length, Long.BYTES);
        return Arrays.copyOf(array, (int) length);
    }

    /** A copy of another length, charged in place of the original. */
    public int[] resize(int[] array, long length) {
        reserveArray(array.length, length, Integer.BYTES);
        return Arrays.copyOf(array, (int) length);
    }

    /** For an array of another kind, which the caller resizes. */
    public void reserveArray(long oldLength, long length, int elementBytes) {
        Limits.check(length, MAX_ARRAY_LENGTH, "rows or groups that a query holds");
        reserve((length - oldLength) * elementBytes);
    }

    @Override
    public synchronized void close() {
        reserve(-held);
        closed = true;
    }
}
