package dev.basalt;

import dev.basalt.core.EntryCursor;
import dev.basalt.core.io.ByteWriter;
import dev.basalt.store.RowScan;
import java.time.Instant;
import java.util.Optional;

/**
 * Walks a typed table as it was when the scan began. For one thread at a time. It holds files and memory until it
 * reaches its end or is closed.
 */
public final class RecordCursor<R> implements AutoCloseable {
    private final RecordReader<R> table;
    private final RowScan scan;
    private final ByteWriter value = new ByteWriter();

    RecordCursor(RecordReader<R> table, RowScan scan) {
        this.table = table;
        this.scan = scan;
    }

    /** Moves to the next row, the first at the first call, and returns whether there is one. */
    public boolean next() {
        return scan.next();
    }

    public R value() {
        EntryCursor entry = scan.entry();
        value.clear();
        value.extend(entry.valueLength());
        scan.readValue(value.array());
        return table.decode(scan.format(), entry.key(), entry.keyLength(), value.array(), value.length());
    }

    /** The row's key in stored form, from which a later scan can go on. */
    public byte[] key() {
        return scan.entry().copyKey();
    }

    /** When the row will expire, if it ever will. */
    public Optional<Instant> expiresAt() {
        return TableHandle.expiry(scan.entry().expiresAt());
    }

    @Override
    public void close() {
        scan.close();
    }
}
