package dev.basalt.store;

import dev.basalt.core.EntryCursor;
import dev.basalt.core.RowReader;
import dev.basalt.core.row.Cells;
import dev.basalt.core.row.RowFormat;
import dev.basalt.model.ClosedException;
import dev.basalt.model.KeyRange;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Walks the live entries of a key range. It owns a read point, which it releases at its end or when closed. */
public final class RowScan implements TypedScan {
    /** Fewer deleted entries than this are not worth telling compaction about. */
    private static final int NOTABLE_STEPS = 64;

    private final ReadPoint point;
    private final Engine engine;
    private final TableState table;
    private final KeyRange range;
    private final EntryCursor entries;
    private final ReadSet.@Nullable Scan read;
    private final AtomicBoolean released = new AtomicBoolean();
    private @Nullable RowReader reader;
    private boolean standing;
    private boolean ended;
    private boolean closed;
    private long skipped;

    public RowScan(Scope scope, TableDefinition definition, KeyRange range, boolean reverse) {
        this.point = scope.pin();
        this.engine = point.engine;
        this.range = range;
        engine.courtesy.noteCallByKey();
        try {
            this.table = point.table(definition);
            point.now();
            point.sampleRead(table, range.start());
            this.entries = point.entries(table, range, reverse);
            this.read = point.noteScan(table, range, reverse);
        } catch (RuntimeException e) {
            point.close();
            throw engine.explain(e);
        }
    }

    /** Good until the scan ends or is closed. */
    ReadPoint point() {
        return point;
    }

    @Override
    public RowFormat format() {
        return table.format();
    }

    @Override
    public boolean next() {
        checkOpen();
        standing = false;
        if (ended) {
            return false;
        }
        try {
            while (entries.next()) {
                if (!entries.isTombstone() && point.isUnexpired(entries.expiresAt())) {
                    if (read != null) {
                        read.reached(entries.copyKey());
                    }
                    standing = true;
                    return true;
                }
                skipped++;
            }
        } catch (RuntimeException e) {
            // The merge has lost its place. Going on could give a wrong answer.
            close();
            throw engine.explain(e);
        }
        if (read != null) {
            read.reachedEnd();
        }
        ended = true;
        release();
        return false;
    }

    /** The entry that the scan stands on. Its value is read through {@link #readValue}. */
    public EntryCursor entry() {
        checkOpen();
        if (!standing) {
            throw new IllegalStateException("the cursor is not on an entry: next() must return true first");
        }
        return entries;
    }

    @Override
    public Cells cells() {
        EntryCursor entry = entry();
        try {
            if (reader == null) {
                reader = new RowReader(table.format());
            }
            return reader.read(entry);
        } catch (RuntimeException e) {
            throw engine.explain(e);
        }
    }

    @Override
    public byte[] key() {
        return entry().copyKey();
    }

    @Override
    public long expiresAt() {
        return entry().expiresAt();
    }

    /** Copies the whole value to the start of {@code target}. */
    public void readValue(byte[] target) {
        EntryCursor entry = entry();
        try {
            entry.readValue(0, target, 0, entry.valueLength());
        } catch (RuntimeException e) {
            throw engine.explain(e);
        }
    }

    private void checkOpen() {
        if (closed) {
            throw new ClosedException("the cursor");
        }
        engine.checkOpen();
    }

    private void release() {
        if (released.getAndSet(true)) {
            return;
        }
        if (skipped > 0) {
            engine.skippedEntries.add(skipped);
        }
        if (skipped >= NOTABLE_STEPS && !engine.isReadOnly()) {
            table.heat().noteWastedSteps(range, skipped);
            point.view.active.wastedSteps.addAndGet(skipped);
            if (Flusher.isWasteful(point.view.active)) {
                engine.workers.wake();
            }
        }
        point.close();
    }

    @Override
    public void close() {
        closed = true;
        release();
    }
}
