package dev.basalt.store;

import dev.basalt.core.EntryCursor;
import dev.basalt.core.Lookup;
import dev.basalt.core.io.ByteWriter;
import dev.basalt.core.row.Cells;
import dev.basalt.core.row.RowFormat;
import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Checks entries of an index against the rows that they name. For one thread. */
final class IndexProbe {
    private final SecondaryIndex index;
    private final RowFormat format;
    private final Consumer<Lookup> rows;
    private final Cells cells;
    private final byte[] buffer = new byte[256];
    private final byte[] entryValue = new byte[8];
    private final ByteWriter values = new ByteWriter(32);

    /** {@code rows} looks a key up in the indexed table. */
    IndexProbe(SecondaryIndex index, Consumer<Lookup> rows) {
        this.index = index;
        this.format = index.table().format();
        this.rows = rows;
        this.cells = format.current().newCells();
    }

    static IndexProbe at(ReadPoint point, SecondaryIndex index) {
        return new IndexProbe(index, lookup -> point.find(index.table(), lookup, false));
    }

    /** The row that the cursor's entry names, if it still has the entry's values. It may have expired, and lasts until the next call. */
    @Nullable
    Lookup rowOf(EntryCursor entry) {
        entry.readValue(0, entryValue, 0, Math.min(entry.valueLength(), entryValue.length));
        return rowOf(entry.key(), entry.keyLength(), IndexCodec.valuesLength(entryValue));
    }

    @Nullable
    Lookup rowOf(byte[] key, int keyLength, int valuesLength) {
        Lookup row = new Lookup(Arrays.copyOfRange(key, valuesLength, keyLength), format.current(), buffer, cells);
        rows.accept(row);
        if (!row.hasValue()) {
            return null;
        }
        values.clear();
        index.codec().writeValues(row.cells(format), values);
        return Arrays.equals(values.array(), 0, values.length(), key, 0, valuesLength) ? row : null;
    }
}
