package dev.basalt.sql.jdbc;

import dev.basalt.Basalt;
import dev.basalt.Durability;
import dev.basalt.Options;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * The stores that the driver has open. A directory has at most one for writing, which read-only connections share too.
 * Without it they share a read-only store, which shows one moment and so is replaced when the directory has changed.
 */
final class SharedStores {
    /** Opening replays the writer's log, which is too slow to do for every statement. */
    private static final long READER_LIFE_NANOS = TimeUnit.SECONDS.toNanos(1);

    private static final Map<Path, SharedStores> BY_DIRECTORY = new ConcurrentHashMap<>();

    /** Held while a store opens or closes, so that the next to connect does not find its lock taken. */
    private final ReentrantLock lock = new ReentrantLock();

    private final Path directory;
    private volatile @Nullable Shared writer;
    private @Nullable Shared reader;
    private int leases;

    private SharedStores(Path directory) {
        this.directory = directory;
    }

    /** Each call must be matched by one close. A tag is opened for each connection, which replays no log. */
    static Lease lease(Address address) {
        Path directory = realPath(address.directory().toAbsolutePath());
        if (address.tag() != null) {
            return Lease.owning(openToRead(directory, address.tag()));
        }
        while (true) {
            SharedStores stores = BY_DIRECTORY.computeIfAbsent(directory, SharedStores::new);
            stores.lock.lock();
            try {
                if (stores.equals(BY_DIRECTORY.get(directory))) {
                    Shared shared = address.readOnly() ? stores.toRead() : stores.toWrite(address.durability());
                    shared.users++;
                    stores.leases++;
                    return shared;
                }
            } finally {
                stores.unlock();
            }
        }
    }

    /** Resolves links in as much of the path as exists. */
    private static Path realPath(Path path) {
        try {
            return path.toRealPath();
        } catch (IOException absent) {
            Path parent = path.getParent();
            return parent == null
                    ? path
                    : realPath(parent).resolve(path.getFileName()).normalize();
        }
    }

    private Shared toWrite(Durability durability) {
        Shared shared = writer;
        if (shared == null) {
            shared = new Shared(Basalt.open(directory, Options.defaults().withDurability(durability)), durability);
            writer = shared;
        } else if (shared.durability == Durability.BUFFERED && durability == Durability.SYNC) {
            throw new IllegalArgumentException("the store at " + directory
                    + " is open with durability=buffered, so this connection's commits would not be synced;"
                    + " give every connection the same durability");
        }
        return shared;
    }

    private Shared toRead() {
        Shared writable = writer;
        if (writable != null) {
            return writable;
        }
        if (reader == null || reader.isOutdated()) {
            reader = new Shared(openToRead(directory, null), null);
        }
        return reader;
    }

    private static Basalt openToRead(Path directory, @Nullable String tag) {
        if (!Basalt.exists(directory)) {
            throw new IllegalArgumentException("there is no store in " + directory);
        }
        return Basalt.open(directory, Options.defaults().withReadOnly(true).withAsOf(tag));
    }

    private void unlock() {
        if (leases == 0) {
            BY_DIRECTORY.remove(directory, this);
        }
        lock.unlock();
    }

    private final class Shared implements Lease {
        private final Basalt store;
        /** Null for a read-only store. */
        private final @Nullable Durability durability;

        private volatile long currentAtNanos = System.nanoTime();
        private int users;

        Shared(Basalt store, @Nullable Durability durability) {
            this.store = store;
            this.durability = durability;
        }

        @Override
        public Basalt store() {
            return store;
        }

        @Override
        public boolean isOutdated() {
            if (durability != null) {
                return false;
            } else if (writer != null) {
                return true;
            } else if (System.nanoTime() - currentAtNanos < READER_LIFE_NANOS) {
                return false;
            }
            boolean outdated = store.isOutdated();
            if (!outdated) {
                currentAtNanos = System.nanoTime();
            }
            return outdated;
        }

        @Override
        public void close() {
            lock.lock();
            try {
                leases--;
                if (--users == 0) {
                    writer = equals(writer) ? null : writer;
                    reader = equals(reader) ? null : reader;
                    store.close();
                }
            } finally {
                unlock();
            }
        }
    }
}
