package dev.basalt.store;

import java.util.concurrent.locks.Lock;

/** For closing: the store is marked closed first, so whoever takes a lock after its holder finds nothing to do. */
final class Locks {
    private Locks() {}

    @SuppressWarnings("LockNotBeforeTry") // Nothing is done under the lock.
    static void awaitHolder(Lock lock) {
        lock.lock();
        lock.unlock();
    }
}
