package dev.basalt.store;

import static java.util.Objects.requireNonNull;

import dev.basalt.core.Lookup;
import dev.basalt.core.row.Cells;
import dev.basalt.core.row.RowFormat;
import dev.basalt.model.KeyRange;
import org.jspecify.annotations.Nullable;

/** Walks a range of an index, and fetches the rows of the entries that still hold. */
public final class IndexScan implements TypedScan {
    /** A scan asks for a sweep if it passed a stale entry for every so many rows. */
    private static final int ROWS_PER_STALE = 8;

    private final RowScan entries;
    private final ReadPoint point;
    private final SecondaryIndex index;
    private final IndexProbe probe;
    private @Nullable Lookup row;
    private long found;
    private long stale;
    private byte[] firstStale = {};
    private byte[] lastStale = {};

    public IndexScan(Scope scope, TableDefinition hidden, KeyRange range, boolean reverse) {
        this.entries = new RowScan(scope, hidden, range, reverse);
        this.point = entries.point();
        this.index = requireNonNull(point.view.catalog.findIndex(hidden.id()));
        this.probe = new IndexProbe(index, lookup -> point.find(index.table(), lookup, true));
    }

    @Override
    public boolean next() {
        while (entries.next()) {
            Lookup hit = rowOfEntry();
            if (hit == null) {
                lastStale = entries.key();
                firstStale = stale++ == 0 ? lastStale : firstStale;
            } else if (point.isUnexpired(hit.expiresAt())) {
                point.noteKey(index.table(), hit.key());
                row = hit;
                found++;
                return true;
            }
        }
        reportStale();
        return false;
    }

    private @Nullable Lookup rowOfEntry() {
        try {
            return probe.rowOf(entries.entry());
        } catch (RuntimeException e) {
            // Going on would leave a row out.
            entries.close();
            throw point.engine.explain(e);
        }
    }

    private void reportStale() {
        point.engine.skippedEntries.add(stale);
        if (stale >= IndexSweeper.NOTABLE_STALE && stale * ROWS_PER_STALE >= found) {
            point.engine.sweeper.request(
                    index.id(), KeyRange.closed(firstStale, firstStale).span(KeyRange.closed(lastStale, lastStale)));
        }
        stale = 0;
    }

    @Override
    public RowFormat format() {
        return index.table().format();
    }

    private Lookup row() {
        var _ = entries.entry();
        return requireNonNull(row);
    }

    @Override
    public Cells cells() {
        return row().cells(format());
    }

    @Override
    public byte[] key() {
        return entries.key();
    }

    @Override
    public long expiresAt() {
        return row().expiresAt();
    }

    @Override
    public void close() {
        entries.close();
        reportStale();
    }
}
