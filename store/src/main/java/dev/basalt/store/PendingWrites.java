package dev.basalt.store;

import dev.basalt.core.Mutation;
import dev.basalt.model.Limits;
import java.util.ArrayList;
import java.util.List;

/** The writes of a batch or transaction, copied so that the caller can reuse its arrays, and held to the batch limit. */
public final class PendingWrites {
    private final List<Mutation> mutations = new ArrayList<>();
    private long bytes;

    /** Adds all or, past the limit, none. */
    public void addAll(List<Mutation> more) {
        long total = bytes;
        for (int i = 0; i < more.size(); i++) {
            total += weight(more.get(i));
        }
        Limits.check(total, Limits.BATCH_BYTES, "bytes in a batch");
        for (int i = 0; i < more.size(); i++) {
            mutations.add(copy(more.get(i)));
        }
        bytes = total;
    }

    private static Mutation copy(Mutation mutation) {
        return switch (mutation) {
            case Mutation.Put put ->
                new Mutation.Put(put.table(), put.key().clone(), put.value().clone(), put.expiresAt());
            case Mutation.Delete delete ->
                new Mutation.Delete(delete.table(), delete.key().clone());
            case Mutation.DeleteRange range -> range;
        };
    }

    public List<Mutation> mutations() {
        return mutations;
    }

    static long weight(Mutation mutation) {
        return mutation.payloadBytes() + Limits.BATCH_BYTES_PER_WRITE;
    }

    /** Drops all but the first {@code count}. */
    void truncate(int count) {
        while (mutations.size() > count) {
            bytes -= weight(mutations.removeLast());
        }
    }

    public void clear() {
        mutations.clear();
        bytes = 0;
    }
}
