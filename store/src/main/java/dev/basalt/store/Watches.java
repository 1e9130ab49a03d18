package dev.basalt.store;

import dev.basalt.core.Keys;
import dev.basalt.core.Mutation;
import java.util.List;
import java.util.NavigableSet;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The keys that are being watched for writes. Unlike a transaction, a watch holds no files, however long it lasts. */
public final class Watches {
    private final NavigableSet<Watch> watches = new ConcurrentSkipListSet<>(Watches::compare);
    private final AtomicLong serials = new AtomicLong();

    /** One key, from the moment that {@link DirectAccess#watch} was called. Any thread may close it. */
    public final class Watch implements AutoCloseable {
        final int table;
        final long expiresAt;
        volatile boolean written;
        private final byte[] key;
        private final boolean present;
        private final long serial;

        private Watch(int table, byte[] key, boolean present, long expiresAt, long serial) {
            this.table = table;
            this.key = key;
            this.present = present;
            this.expiresAt = expiresAt;
            this.serial = serial;
        }

        @Override
        public void close() {
            watches.remove(this);
        }
    }

    Watches() {}

    private static int compare(Watch a, Watch b) {
        int order = a.table != b.table ? Integer.compare(a.table, b.table) : Keys.compare(a.key, b.key);
        return order != 0 ? order : Long.compare(a.serial, b.serial);
    }

    Watch add(int table, byte[] key, boolean present, long expiresAt) {
        Watch watch = new Watch(table, key, present, expiresAt, serials.incrementAndGet());
        watches.add(watch);
        return watch;
    }

    /** Called with each batch, under the write lock. */
    void note(List<Mutation> batch) {
        for (int i = 0; i < batch.size() && !watches.isEmpty(); i++) {
            switch (batch.get(i)) {
                case Mutation.Put put -> mark(put, put.key(), Keys.successor(put.key()));
                case Mutation.Delete delete -> mark(delete, delete.key(), Keys.successor(delete.key()));
                case Mutation.DeleteRange delete ->
                    mark(delete, delete.range().start(), delete.range().end());
            }
        }
    }

    /** For a table whose rows may all have changed. */
    void noteAll(int table) {
        watches.stream().filter(watch -> watch.table == table).forEach(watch -> {
            watch.written = true;
            watch.close();
        });
    }

    private void mark(Mutation mutation, byte[] start, byte @Nullable [] end) {
        for (Watch watch : watches.tailSet(new Watch(mutation.table(), start, false, 0, 0))) {
            if (watch.table != mutation.table() || (end != null && Keys.compare(watch.key, end) >= 0)) {
                return;
            }
            // Deleting what was not there changes nothing.
            if (watch.present || mutation instanceof Mutation.Put) {
                watch.written = true;
                watch.close();
            }
        }
    }
}
