package dev.basalt;

import dev.basalt.core.EntryCursor;
import dev.basalt.store.RowScan;
import java.time.Instant;
import java.util.Optional;

/**
 * Walks a byte table as it was when the scan began. For one thread at a time. It holds files and memory until it
 * reaches its end or is closed.
 */
public final class Cursor implements AutoCloseable {
    private final RowScan scan;

    Cursor(RowScan scan) {
        this.scan = scan;
    }

    /** Moves to the next entry, the first at the first call, and returns whether there is one. */
    public boolean next() {
        return scan.next();
    }

    /** A copy of the key. */
    public byte[] key() {
        return scan.entry().copyKey();
    }

    /** A copy of the value. */
    public byte[] value() {
        byte[] value = new byte[scan.entry().valueLength()];
        scan.readValue(value);
        return value;
    }

    /** Copies the key to the start of {@code buffer} if it fits, and returns its length either way. */
    public int key(byte[] buffer) {
        EntryCursor entry = scan.entry();
        if (entry.keyLength() <= buffer.length) {
            System.arraycopy(entry.key(), 0, buffer, 0, entry.keyLength());
        }
        return entry.keyLength();
    }

    /** Copies the value to the start of {@code buffer} if it fits, and returns its length either way. */
    public int value(byte[] buffer) {
        int length = scan.entry().valueLength();
        if (length <= buffer.length) {
            scan.readValue(buffer);
        }
        return length;
    }

    /** When the entry will expire, if it ever will. */
    public Optional<Instant> expiresAt() {
        return TableHandle.expiry(scan.entry().expiresAt());
    }

    @Override
    public void close() {
        scan.close();
    }
}
