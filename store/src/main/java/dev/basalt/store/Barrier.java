package dev.basalt.store;

import java.util.concurrent.locks.Lock;

/**
 * For changes that bypass the log. It holds writers and flushes, so that the files alone are the whole store, and one
 * manifest can then change it. Readers go on meanwhile.
 */
final class Barrier {
    private final Engine engine;

    Barrier(Engine engine) {
        this.engine = engine;
    }

    /** Runs {@code work}, which commits a manifest, with every write so far in files and no other possible. */
    void hold(Runnable work) {
        // Most of the flushing is done before anybody is held up.
        engine.flush();
        Lock writers = engine.committer.writeLock();
        writers.lock();
        try {
            engine.flush();
            long loadsBefore = engine.catalog().header().loads();
            work.run();
            Catalog after = engine.views.current().catalog;
            for (TableState table : after.tables()) {
                if (table.loadedAt() > loadsBefore) {
                    engine.committer.watches.noteAll(table.id());
                }
            }
            Mark.LOADED.advance(engine.files.directory(), after.header().loads());
        } finally {
            writers.unlock();
        }
        engine.workers.wake();
    }
}
