package dev.basalt.compaction;

import dev.basalt.core.Mutation;
import java.util.Arrays;

/** Works out, while a file is written, when expiry will have made it worth rewriting. */
final class ExpiryForecast {
    private final long nowMillis;
    // One bucket for each power of two of the time left, so that one long-lived key does not hide a million short ones.
    private final long[] bytes = new long[Long.SIZE + 1];
    private final long[] latest = new long[Long.SIZE + 1];

    ExpiryForecast(long nowMillis) {
        this.nowMillis = nowMillis;
        Arrays.fill(latest, Long.MIN_VALUE);
    }

    void add(long expiresAt, int entryBytes) {
        int bucket = Long.SIZE - Long.numberOfLeadingZeros(expiresAt <= nowMillis ? 0 : expiresAt - nowMillis);
        bytes[bucket] += entryBytes;
        latest[bucket] = Math.max(latest[bucket], expiresAt);
    }

    /** When a quarter of the file has expired, or all that ever will. */
    long reclaimAt(long fileBytes) {
        long at = Mutation.NEVER;
        long expired = 0;
        for (int bucket = 0; bucket < bytes.length && expired * 4 < fileBytes; bucket++) {
            if (bytes[bucket] > 0) {
                expired += bytes[bucket];
                at = latest[bucket];
            }
        }
        return at;
    }
}
