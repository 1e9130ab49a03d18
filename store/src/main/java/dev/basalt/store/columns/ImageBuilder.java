package dev.basalt.store.columns;

import dev.basalt.columnar.encoding.DistinctStrings;
import dev.basalt.core.EntryCursor;
import dev.basalt.core.Mutation;
import dev.basalt.core.RowReader;
import dev.basalt.core.filter.ScanCounters;
import dev.basalt.core.filter.ScanNames;
import dev.basalt.core.filter.ScanRequest;
import dev.basalt.core.row.Cells;
import dev.basalt.core.row.FieldReader;
import dev.basalt.core.row.RowFormat;
import dev.basalt.model.Column;
import dev.basalt.model.ColumnType;
import dev.basalt.model.Schema;
import dev.basalt.scan.ByteStrings;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Decodes entries, in one pass, into an image of each of some columns. Every entry becomes a row, tombstones too. */
final class ImageBuilder {
    /** As in stripes, it is null for a row that never expires. A tombstone is a row that expired long ago. */
    static final Column EXPIRY = new Column(ScanCounters.EXPIRY_COLUMN_ID, "expiry", ColumnType.LONG, true);

    /** Images end early once their numbers weigh this much, or their strings do. */
    static final int MAX_BYTES = 8 << 20;

    private final RowFormat format;
    private final RowReader reader;
    private final Target[] targets;
    private final Cells fieldCell = new Cells(1);
    private final int capacity;
    private final boolean readsKeys;
    private final boolean readsValues;
    private int rows;

    /** One column's values so far: numbers, or a string for each row. */
    private static final class Target {
        final int columnId;

        /** Negative for the expiry. */
        final int cell;

        final long[] numbers;
        final BitSet nulls;
        final @Nullable ByteStrings strings;

        /** Not null if the column is a field of the documents in the cell. */
        final @Nullable FieldReader field;

        Target(Column column, ScanNames.@Nullable Field field, Schema schema, int capacity) {
            this.field = field == null ? null : new FieldReader(field.field());
            this.columnId = column.id();
            this.cell = schema.indexOfId(field == null ? column.id() : field.documentsId());
            numbers = new long[capacity];
            nulls = new BitSet(capacity);
            strings = column.type().isStoredAsLong() ? null : new ByteStrings();
        }

        void addNull(int row) {
            nulls.set(row);
            if (strings != null) {
                strings.extend(0);
            }
        }

        ColumnImage finish(int rows) {
            long[] nullBits = Arrays.copyOf(nulls.toLongArray(), Math.ceilDiv(rows, Long.SIZE));
            if (strings == null) {
                return new ColumnImage(numbers, nullBits, rows, null);
            }
            DistinctStrings distinct = nulls.cardinality() == rows ? null : DistinctStrings.of(strings, nulls);
            if (distinct == null) {
                return new ColumnImage(numbers, nullBits, rows, new ColumnImage.Strings(strings, false));
            }
            char[] codes = distinct.codes();
            for (int row = 0; row < rows; row++) {
                numbers[row] = codes[row];
            }
            return new ColumnImage(numbers, nullBits, rows, new ColumnImage.Strings(distinct.entries(), true));
        }
    }

    ImageBuilder(RowFormat format, ScanRequest request, List<Column> columns, int entries) {
        this.format = format;
        this.reader = new RowReader(format);
        this.capacity = Math.min(entries, MAX_BYTES / Long.BYTES / columns.size());
        targets = columns.stream()
                .map(column -> new Target(column, request.fields().apply(column.id()), format.schema(), capacity))
                .toArray(Target[]::new);
        List<Column> stored =
                columns.stream().filter(column -> !column.equals(EXPIRY)).toList();
        readsKeys = !stored.isEmpty();
        readsValues = !format.schema().key().containsAll(stored);
    }

    /** Returns how many entries it took, which is all that fit and at least one. */
    int addFrom(EntryCursor entries, ScanCounters counters) {
        Cells keyCells = format.current().newCells();
        long bytesRead = 0;
        long bytesKept = 0;
        for (; rows < capacity && bytesKept < MAX_BYTES && entries.next(); rows++) {
            bytesRead += entries.keyLength();
            Cells cells = keyCells;
            if (entries.isTombstone()) {
                addTombstone();
                continue;
            }
            // The full reader also reports a key that does not fit.
            if (readsValues || (readsKeys && !format.current().readKey(entries.key(), entries.keyLength(), cells))) {
                bytesRead += entries.valueLength();
                cells = reader.read(entries);
            }
            bytesKept += addRow(cells, entries.expiresAt());
        }
        counters.addRowBytes(bytesRead);
        return rows;
    }

    private void addTombstone() {
        for (Target target : targets) {
            if (target.cell < 0) {
                target.numbers[rows] = Long.MIN_VALUE;
            } else {
                target.addNull(rows);
            }
        }
    }

    /** Returns the bytes of its strings. */
    private long addRow(Cells row, long expiresAt) {
        long bytes = 0;
        for (Target target : targets) {
            Cells cells = row;
            int cell = target.cell;
            if (target.field != null && !row.isNull(cell)) {
                target.field.read(row.array(cell), row.offset(cell), row.length(cell), fieldCell, 0);
                cells = fieldCell;
                cell = 0;
            }
            if (cell < 0 ? expiresAt == Mutation.NEVER : cells.isNull(cell)) {
                target.addNull(rows);
            } else if (target.strings == null) {
                target.numbers[rows] = cell < 0 ? expiresAt : cells.number(cell);
            } else {
                target.numbers[rows] = target.strings.add(cells.array(cell), cells.offset(cell), cells.length(cell));
                bytes += cells.length(cell);
            }
        }
        return bytes;
    }

    /** The images, by column id. */
    Map<Integer, ColumnImage> finish() {
        Map<Integer, ColumnImage> images = new HashMap<>();
        for (Target target : targets) {
            images.put(target.columnId, target.finish(rows));
        }
        return images;
    }
}
