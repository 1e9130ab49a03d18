package dev.basalt.store;

import dev.basalt.memtable.Memtable;
import dev.basalt.model.ClosedException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** The store as it was at one moment, for any number of threads. */
public final class SnapshotScope implements Scope, AutoCloseable {
    private final ReadPoint moment;
    private final String kind;
    private final AtomicBoolean closed = new AtomicBoolean();

    public SnapshotScope(Engine engine) {
        this(engine.pin(false), "the snapshot");
    }

    SnapshotScope(ReadPoint moment, String kind) {
        this.moment = moment;
        this.kind = kind;
        moment.now();
        moment.engine.openSnapshots.incrementAndGet();
    }

    ReadPoint moment() {
        return moment;
    }

    @Override
    public Engine engine() {
        return moment.engine;
    }

    @Override
    public Catalog catalog() {
        checkOpen();
        return moment.view.catalog;
    }

    @Override
    public ReadPoint pin() {
        return pin(null, 0, null);
    }

    ReadPoint pin(@Nullable Memtable ownWrites, long ownSequence, @Nullable ReadSet reads) {
        checkOpen();
        ReadPoint shared = moment.share(ownWrites, ownSequence, reads);
        if (shared == null) {
            throw new ClosedException(kind);
        }
        return shared;
    }

    void checkOpen() {
        if (closed.get()) {
            throw new ClosedException(kind);
        }
        moment.engine.checkOpen();
    }

    boolean isClosed() {
        return closed.get();
    }

    @Override
    public void close() {
        if (!closed.getAndSet(true)) {
            moment.engine.openSnapshots.decrementAndGet();
            moment.close();
        }
    }
}
