package dev.basalt.core;

import java.util.concurrent.atomic.AtomicInteger;

/** Counts the users of something that must be freed exactly once, after the last of them. It starts at one. */
public final class RefCount {
    private final AtomicInteger count = new AtomicInteger(1);

    /** Returns false, and counts nothing, when the last user has already gone. */
    public boolean tryRetain() {
        for (int seen = count.get(); seen > 0; seen = count.get()) {
            if (count.compareAndSet(seen, seen + 1)) {
                return true;
            }
        }
        return false;
    }

    /** For a caller that already holds a reference. */
    public void retain() {
        if (!tryRetain()) {
            throw new IllegalStateException("retained after its last release");
        }
    }

    /** Returns true to the one caller that must now free the thing. */
    public boolean release() {
        int left = count.decrementAndGet();
        if (left < 0) {
            throw new IllegalStateException("released more often than retained");
        }
        return left == 0;
    }
}
