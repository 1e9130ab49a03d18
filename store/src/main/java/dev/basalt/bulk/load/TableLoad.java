package dev.basalt.bulk.load;

import com.google.common.base.Preconditions;
import dev.basalt.columnar.StripeWriter;
import dev.basalt.core.EntryCursor;
import dev.basalt.core.Mutation;
import dev.basalt.core.SortedFile;
import dev.basalt.core.Tasks;
import dev.basalt.core.io.ByteWriter;
import dev.basalt.core.io.FileKind;
import dev.basalt.core.row.Cells;
import dev.basalt.core.row.RowFormat;
import dev.basalt.model.KeyRange;
import dev.basalt.model.LimitException;
import dev.basalt.model.Schema;
import dev.basalt.scan.BatchCursor;
import dev.basalt.scan.ColumnBatch;
import dev.basalt.scan.ColumnVector;
import dev.basalt.store.Engine;
import dev.basalt.store.Ingestion;
import dev.basalt.store.Settings;
import dev.basalt.store.TableDefinition;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Stages a stream of batches as a table's files. While keys ascend, batches go straight into stripes. From the first
 * batch that cannot, everything goes through a sort, the rows already written included.
 */
public final class TableLoad {
    private static final int MICROS_PER_MILLI = 1000;
    /** A stripe takes up to 32 MiB while it is encoded. */
    private static final int STRIPES_AT_ONCE = Math.clamp(
            Runtime.getRuntime().maxMemory() >> 27, 1, Runtime.getRuntime().availableProcessors() + 1);

    private final Engine engine;
    private final Ingestion ingestion;
    private final @Nullable TableDefinition existing;
    private final RowFormat format;
    private final Keying keying;
    private final Runnable heartbeat;
    private final int[] sizes = new int[ColumnBatch.CAPACITY];
    private @Nullable ColumnBatch batch;
    private long repeats;
    private volatile long sorted;

    /** What is known of the keys, and what to do when one comes twice. */
    public enum Keying {
        /** They ascend, above all that the table has. */
        NUMBERED,
        /** A key that comes twice, or that the table has, is refused. */
        DISTINCT,
        LAST_WINS
    }

    /** {@code heartbeat} runs now and then while sorted rows are written, and may throw to end the load. */
    public TableLoad(Engine engine, String table, Ingestion ingestion, Keying keying, Runnable heartbeat) {
        this.engine = engine;
        this.ingestion = ingestion;
        this.format = ingestion.format();
        this.keying = keying;
        this.heartbeat = heartbeat;
        existing = engine.catalog().names().contains(table)
                ? engine.catalog().require(table).definition()
                : null;
    }

    /**
     * The batches have the format's columns, and no null where it allows none. Those for a byte table have {@code
     * expires_at} too.
     *
     * @param keepsTableRows whether the rows that the table has now will stay
     * @throws RefusedRow for the first row that it finds it cannot take
     */
    public void stage(BatchCursor rows, boolean keepsTableRows) {
        TableDefinition guarded = keepsTableRows && keying == Keying.DISTINCT ? existing : null;
        batch = rows.next();
        if (guarded == null
                && ingestion.isStripes(true)
                && !format.current().isRaw()
                && RowEncoder.keepsKeyCells(format.schema())) {
            KeyOrder order = new KeyOrder(format.current());
            writeStripes(rows, next -> keying == Keying.NUMBERED || order.advance(next));
        }
        if (batch != null) {
            try (EntrySorter sorter = new EntrySorter(ingestion.directory(), ingestion.newScratchName());
                    ExistingKeys inTable = guarded == null ? null : new ExistingKeys(engine, guarded)) {
                ingestion.withdraw().forEach(file -> readBack(file, sorter));
                gather(rows, sorter);
                writeSorted(sorter, sorter.sorted(new KeyWatcher(inTable)));
            }
        }
    }

    /** The rows that a later one with the same key took the place of. */
    public long repeats() {
        return repeats;
    }

    /** About how many rows have come out of the sort. Any thread may call. */
    public long sortedRows() {
        return sorted;
    }

    /** Writes {@link #batch} and those after it, and leaves there the first that it cannot. */
    private void writeStripes(BatchCursor rows, Predicate<ColumnBatch> isInOrder) {
        BooleanSupplier fits = () -> batch != null
                && BatchStripes.weigh(batch, sizes) <= StripeWriter.MAX_VALUE_BYTES
                && isInOrder.test(batch);
        AtomicBoolean more = new AtomicBoolean(fits.getAsBoolean());
        while (more.get()) {
            ingestion.writeFile(FileKind.STRIPES, out -> {
                BatchStripes file = new BatchStripes(out, format);
                file.writer().encodeIn(Tasks.OWN_THREAD, STRIPES_AT_ONCE);
                while (more.get() && file.rowBytes() < Settings.DEFAULT_FILE_BYTES) {
                    file.add(Objects.requireNonNull(batch), sizes);
                    batch = rows.next();
                    more.set(fits.getAsBoolean());
                }
                file.writer().finish();
                return new Ingestion.Totals(file.rowBytes(), file.largestRowBytes());
            });
        }
    }

    private void readBack(SortedFile file, EntrySorter sorter) {
        ByteWriter key = new ByteWriter();
        ByteWriter value = new ByteWriter();
        for (EntryCursor entry = file.cursor(KeyRange.all(), false); entry.next(); ) {
            key.clear();
            value.clear();
            value.extend(entry.valueLength());
            entry.readValue(0, value.array(), 0, value.length());
            sorter.add(key.raw(entry.key(), 0, entry.keyLength()), value, Mutation.NEVER);
        }
    }

    private void gather(BatchCursor rows, EntrySorter sorter) {
        RowEncoder encoder = new RowEncoder(format.current());
        ByteWriter key = new ByteWriter();
        ByteWriter value = new ByteWriter();
        for (; batch != null; batch = rows.next()) {
            ColumnVector expiry = format.current().isRaw() ? batch.column(batch.width() - 1) : null;
            try {
                for (int row = 0; row < batch.size(); row++) {
                    encoder.key(batch, row, key);
                    encoder.value(batch, row, value);
                    long expiresAt = expiry == null || expiry.isNull(row)
                            ? Mutation.NEVER
                            : Math.ceilDiv(expiry.getLong(row), MICROS_PER_MILLI);
                    sorter.add(key, value, expiresAt);
                }
            } catch (LimitException e) {
                throw new RefusedRow(sorter.count(), new RefusedRow.TooLarge(e));
            }
        }
    }

    private void writeSorted(EntrySorter sorter, EntryCursor entries) {
        if (!sorter.fitsBatches() || !ingestion.isStripes(true)) {
            ingestion.write(entries, true, sorter.rowBytes());
            return;
        }
        EntryBatches batches = new EntryBatches(entries, format);
        batch = batches.next();
        writeStripes(batches, _ -> true);
        Preconditions.checkState(batch == null, "a sorted row is too large for a stripe");
    }

    private final class KeyWatcher implements SortedEntries.Watcher {
        private final @Nullable ExistingKeys inTable;
        private long count;

        KeyWatcher(@Nullable ExistingKeys inTable) {
            this.inTable = inTable;
        }

        @Override
        public void repeated(byte[] key, int keyLength, long earlier, long later) {
            if (keying != Keying.LAST_WINS) {
                throw new RefusedRow(later, new RefusedRow.Repeats(values(key, keyLength), earlier));
            }
            repeats++;
        }

        @Override
        public void kept(byte[] key, int keyLength, long number) {
            if (inTable != null && inTable.has(key, keyLength)) {
                throw new RefusedRow(number, new RefusedRow.InTable(values(key, keyLength)));
            }
            if (++count % ColumnBatch.CAPACITY == 0) {
                sorted = count + repeats;
                heartbeat.run();
            }
        }

        private List<Object> values(byte[] key, int keyLength) {
            Schema schema = format.schema();
            Cells cells = format.current().newCells();
            format.current().readKey(key, keyLength, cells);
            return schema.key().stream()
                    .map(column -> Objects.requireNonNull(cells.get(schema.indexOf(column.name()), column.type())))
                    .toList();
        }
    }
}
