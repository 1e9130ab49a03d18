package dev.basalt.server.command;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.basalt.server.resp.ErrorReply;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The keys at which scans go on. Clients need a cursor to be a number, below 2<sup>53</sup> for those that read it as a
 * double, and to work on any connection. A cursor that has been forgotten is an error, and never an early end.
 */
final class Cursors {
    private static final int BYTES_PER_CURSOR = 96;

    /** Starts at random, so that a cursor from before a restart is not mistaken for a new one. */
    private final AtomicLong last = new AtomicLong(ThreadLocalRandom.current().nextLong(1L << 32, 1L << 52));

    // Apart, so that the trail of a quick scan cannot push out the place of a slow one.
    private final Cache<Long, byte[]> unused = cache(16 << 20);
    private final Cache<Long, byte[]> used = cache(2 << 20);

    private static Cache<Long, byte[]> cache(long bytes) {
        return CacheBuilder.newBuilder()
                .maximumWeight(bytes)
                .<Long, byte[]>weigher((_, key) -> key.length + BYTES_PER_CURSOR)
                .build();
    }

    long save(byte[] nextKey) {
        long cursor = last.incrementAndGet();
        unused.put(cursor, nextKey);
        return cursor;
    }

    byte[] resume(long cursor) {
        if (cursor == 0) {
            return new byte[0];
        }
        byte[] key = unused.getIfPresent(cursor);
        if (key != null) {
            used.put(cursor, key);
            unused.invalidate(cursor);
            return key;
        }
        key = used.getIfPresent(cursor);
        if (key == null) {
            throw new ErrorReply("ERR invalid cursor: it is unknown or too old, so start again from 0");
        }
        return key;
    }
}
