package dev.basalt;

import dev.basalt.store.TypedScan;
import java.time.Instant;
import java.util.Optional;

/**
 * Walks a typed table as it was when the scan began. For one thread at a time. It holds files and memory until it
 * reaches its end or is closed.
 */
public final class RecordCursor<R> implements AutoCloseable {
    private final RecordReader<R> table;
    private final TypedScan scan;

    RecordCursor(RecordReader<R> table, TypedScan scan) {
        this.table = table;
        this.scan = scan;
    }

    /** Moves to the next row, the first at the first call, and returns whether there is one. */
    public boolean next() {
        return scan.next();
    }

    public R value() {
        return table.mapping(scan.format()).read(scan.cells());
    }

    /** The row's key in stored form, or in a scan of an index its entry's, from which a later scan can go on. */
    public byte[] key() {
        return scan.key();
    }

    /** When the row will expire, if it ever will. */
    public Optional<Instant> expiresAt() {
        return TableHandle.expiry(scan.expiresAt());
    }

    @Override
    public void close() {
        scan.close();
    }
}
