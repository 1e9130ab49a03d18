package dev.basalt.columnar;

import dev.basalt.columnar.encoding.Aim;
import dev.basalt.columnar.encoding.Vectors;
import dev.basalt.core.EntryCursor;
import dev.basalt.core.Keys;
import dev.basalt.core.Mutation;
import dev.basalt.core.RowReader;
import dev.basalt.core.SortedFileWriter;
import dev.basalt.core.Tasks;
import dev.basalt.core.io.ByteWriter;
import dev.basalt.core.io.FileOutput;
import dev.basalt.core.row.Cells;
import dev.basalt.core.row.RowFormat;
import dev.basalt.model.Limits;
import dev.basalt.scan.ColumnBatch;
import dev.basalt.scan.ColumnVector;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** Writes a stripe file, holding one stripe in memory at a time unless told otherwise. {@link StripeFile} gives the layout. */
public final class StripeWriter implements SortedFileWriter {
    /** Larger values stay in SSTables. */
    public static final int MAX_VALUE_BYTES = 4 << 20;

    private static final int MIN_STRIPE_BYTES = 1 << 20;
    private static final int MAX_STRIPE_BYTES = 16 << 20;
    /** A file of one unfilled stripe with no more rows than this is encoded for size. */
    private static final int SMALL_FILE_ROWS = Stripe.MAX_ROWS / 2;

    /** How much smaller the first stripe is expected to be on disk than as entries. */
    private static final double FIRST_SHARE_STORED = 0.5;

    private final FileOutput out;
    private final StripeColumns columns;
    private final RowReader reader;
    private final int maxStripeRows;
    /** A stripe ends early once its cells weigh this much. Gathering and encoding them takes about twice that. */
    private final int maxStripeBytes;

    private final ByteWriter lastKey = new ByteWriter();
    private final ByteWriter stripeSizes = new ByteWriter();
    private final ByteWriter index = new ByteWriter();
    private final ByteWriter chunkEntries = new ByteWriter();
    private final ChunkBuilder[] chunks;
    private final Queue<Ended> encoding = new ArrayDeque<>();
    private Executor pool = Runnable::run;
    private int maxEncoding;
    private int stripeCount;
    private int entryCount;
    private int heldRows;
    private long heldMemoryBytes;
    private long heldEntryBytes;
    private double shareStored = FIRST_SHARE_STORED;

    /**
     * The file is written under the newest schema of {@code format}. The caller closes {@code out}.
     *
     * @param memoryBytes about how much heap the writer may use
     */
    public StripeWriter(FileOutput out, RowFormat format, long memoryBytes) {
        this(out, format, memoryBytes, Stripe.MAX_ROWS);
    }

    StripeWriter(FileOutput out, RowFormat format, long memoryBytes, int maxStripeRows) {
        this.maxStripeBytes = Math.clamp(memoryBytes / 2, MIN_STRIPE_BYTES, MAX_STRIPE_BYTES);
        this.out = out;
        this.columns = new StripeColumns(format.current());
        this.reader = new RowReader(format);
        this.maxStripeRows = maxStripeRows;
        this.chunks = new ChunkBuilder[columns.count()];
        Arrays.setAll(chunks, this::newChunk);
    }

    private ChunkBuilder newChunk(int column) {
        return new ChunkBuilder(columns.get(column).type());
    }

    /** The entry is a value of at most {@link #MAX_VALUE_BYTES}, and never a tombstone. */
    @Override
    public void add(EntryCursor entry) {
        check(entry);
        Cells cells = reader.read(entry);
        lastKey.clear();
        lastKey.raw(entry.key(), 0, entry.keyLength());
        if (Vectors.slot(heldRows) == 0) {
            index.sized(entry.copyKey());
        }
        for (int column = 0; column < columns.expiry(); column++) {
            heldMemoryBytes += chunks[column].add(cells, column);
        }
        if (entry.expiresAt() == Mutation.NEVER) {
            chunks[columns.expiry()].addNull();
        } else {
            chunks[columns.expiry()].addLong(entry.expiresAt());
        }
        entryCount++;
        heldRows++;
        heldEntryBytes += entry.keyLength() + entry.valueLength();
        endStripeIfFull();
    }

    /**
     * Adds rows that never expire, from a vector for each column of the schema. The caller answers for what {@link
     * #add(EntryCursor)} checks and that key cells are as a key gives them back, and passes about a MiB at most.
     */
    public void add(ColumnBatch batch, int from, int to) {
        Limits.check((long) entryCount + to - from, Integer.MAX_VALUE, "rows in a stripe file");
        for (int row = from, count; row < to; row += count) {
            // Up to the end of a vector, as the index needs the first key of each.
            count = Math.min(
                    Math.min(to - row, maxStripeRows - heldRows), ColumnBatch.CAPACITY - Vectors.slot(heldRows));
            if (Vectors.slot(heldRows) == 0) {
                index.sized(keyOf(batch, row));
            }
            for (int column = 0; column < columns.expiry(); column++) {
                heldMemoryBytes += chunks[column].add(batch.column(column), row, row + count);
            }
            chunks[columns.expiry()].addNulls(count);
            entryCount += count;
            heldRows += count;
            endStripeIfFull();
        }
    }

    private byte[] keyOf(ColumnBatch batch, int row) {
        Cells cells = columns.codec().newCells();
        for (int column : columns.keyColumns()) {
            ColumnVector vector = batch.column(column);
            int at = (int) vector.getLong(row);
            if (vector.type().isStoredAsLong()) {
                cells.setNumber(column, vector.getLong(row));
            } else {
                cells.setBytes(
                        column,
                        vector.strings().array(),
                        vector.strings().offset(at),
                        vector.strings().length(at));
            }
        }
        ByteWriter key = new ByteWriter();
        columns.codec().writeKey(cells, key);
        return key.toArray();
    }

    /** From now on, up to {@code stripes} full stripes are encoded in the pool while the caller gathers the next. */
    public void encodeIn(Executor pool, int stripes) {
        this.pool = pool;
        this.maxEncoding = stripes;
    }

    private void endStripeIfFull() {
        if (heldRows == maxStripeRows || heldMemoryBytes >= maxStripeBytes) {
            endStripe(Aim.SPEED);
            writeEncoded(maxEncoding);
        }
    }

    private void check(EntryCursor entry) {
        if (entry.isTombstone()) {
            throw new IllegalArgumentException("a stripe file holds no tombstones");
        }
        if (entryCount > 0 && Keys.compare(lastKey.array(), lastKey.length(), entry.key(), entry.keyLength()) >= 0) {
            throw new IllegalArgumentException("the keys of a stripe file must ascend");
        }
        Limits.check(entry.keyLength(), Limits.KEY_BYTES, "bytes in a key");
        Limits.check(entry.valueLength(), MAX_VALUE_BYTES, "bytes in a value of a stripe file");
        Limits.check(entryCount + 1L, Integer.MAX_VALUE, "rows in a stripe file");
    }

    private void endStripe(Aim aim) {
        ChunkBuilder[] full = chunks.clone();
        // Not reused: over many stripes, every column's buffer could otherwise grow to a stripe's size.
        Arrays.setAll(chunks, this::newChunk);
        encoding.add(new Ended(
                heldEntryBytes, CompletableFuture.supplyAsync(() -> new StripeDraft(columns, full, aim), pool)));
        stripeSizes.unsigned(heldRows);
        stripeCount++;
        heldRows = 0;
        heldMemoryBytes = 0;
        heldEntryBytes = 0;
    }

    /** Writes ended stripes, in order, until only so many are left. */
    private void writeEncoded(int left) {
        while (encoding.size() > left) {
            Ended stripe = encoding.remove();
            long start = out.position();
            Tasks.result(stripe.draft).write(out, chunkEntries);
            shareStored = Math.min(1, (double) (out.position() - start) / Math.max(1, stripe.entryBytes));
        }
    }

    private record Ended(long entryBytes, CompletableFuture<StripeDraft> draft) {}

    @Override
    public long bytes() {
        return out.position() + (long) (shareStored * heldEntryBytes) + index.length() + chunkEntries.length();
    }

    @Override
    public void finish() {
        if (entryCount == 0) {
            throw new IllegalStateException("a stripe file needs at least one row");
        }
        if (heldRows > 0) {
            endStripe(stripeCount == 0 && heldRows <= SMALL_FILE_ROWS ? Aim.SIZE : Aim.SPEED);
        }
        writeEncoded(0);
        ByteWriter footer = new ByteWriter();
        columns.codec().describe(footer);
        footer.unsigned(stripeCount)
                .raw(stripeSizes.toArray())
                .raw(index.toArray())
                .raw(chunkEntries.toArray());
        out.finish(footer);
    }
}
