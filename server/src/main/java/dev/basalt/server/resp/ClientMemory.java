package dev.basalt.server.resp;

import java.util.Comparator;
import java.util.HashSet;
import java.util.Set;

/**
 * One budget for what all clients make the server hold. When it runs out, the client that holds most pays, so a small
 * request never fails because of somebody else's hoard.
 */
public final class ClientMemory {
    /** Amounts are rounded down to a multiple of this, so that ordinary requests touch no shared state. */
    private static final long STEP_BYTES = 2 << 10;

    private final long capacity;

    // Changed under this object's monitor, as are the fields of accounts.
    private final Set<Account> holders = new HashSet<>();
    private volatile long used;

    public ClientMemory(long capacity) {
        this.capacity = capacity;
    }

    public long used() {
        return used;
    }

    public boolean isScarce() {
        return used > capacity / 2;
    }

    /** {@code evict} must close the client without blocking. */
    public Account open(Runnable evict) {
        return new Account(evict);
    }

    private synchronized void change(Account account, long bytes) {
        if (account.closed) {
            if (bytes > 0) {
                throw exhausted();
            }
            return;
        }
        while (used + bytes > capacity) {
            Account largest = holders.stream()
                    .max(Comparator.comparingLong(holder -> holder.held))
                    .orElse(account);
            if (largest.held <= account.held + bytes) {
                throw exhausted();
            }
            largest.close();
            largest.evict.run();
        }
        used = used + bytes;
        account.held += bytes;
        if (account.held > 0) {
            holders.add(account);
        } else {
            holders.remove(account);
        }
    }

    private ErrorReply exhausted() {
        return new ErrorReply("OOM this needs more of the " + capacity + " bytes that all clients share than is left");
    }

    /** What one client holds. */
    public final class Account implements AutoCloseable {
        private final Runnable evict;
        private long held;
        private boolean closed;

        private Account(Runnable evict) {
            this.evict = evict;
        }

        public long held() {
            synchronized (ClientMemory.this) {
                return held;
            }
        }

        public Share newShare() {
            return new Share(this);
        }

        @Override
        public void close() {
            synchronized (ClientMemory.this) {
                change(this, -held);
                closed = true;
            }
        }
    }

    /** One use of a client's memory, for one thread at a time. */
    public final class Share {
        private final Account account;
        private long bytes;

        private Share(Account account) {
            this.account = account;
        }

        public long bytes() {
            return bytes;
        }

        /** Throws {@link ErrorReply}, and changes nothing, if there is no room. */
        public void add(long more) {
            long steps = (bytes + more) / STEP_BYTES - bytes / STEP_BYTES;
            if (steps != 0) {
                change(account, steps * STEP_BYTES);
            }
            bytes += more;
        }

        public void resize(long newBytes) {
            add(newBytes - bytes);
        }
    }
}
