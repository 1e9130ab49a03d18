package dev.basalt.bulk;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Streams;
import dev.basalt.columnar.StripeFile;
import dev.basalt.core.Cache;
import dev.basalt.core.EntryCursor;
import dev.basalt.core.Lookup;
import dev.basalt.core.Mutation;
import dev.basalt.core.RowReader;
import dev.basalt.core.SortedFile;
import dev.basalt.core.io.FileKind;
import dev.basalt.core.io.MappedFile;
import dev.basalt.core.row.Cells;
import dev.basalt.core.row.RowCodec;
import dev.basalt.core.row.RowFormat;
import dev.basalt.model.ClosedException;
import dev.basalt.model.KeyRange;
import dev.basalt.model.Row;
import dev.basalt.model.Schema;
import dev.basalt.model.SchemaException;
import dev.basalt.sstable.SSTable;
import java.nio.file.Path;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One {@code .sst} or {@code .stripes} file as a lookup table, with no store around it. The file is mapped and searched
 * in place, and each part is checked against its checksum when first read. Any thread may call.
 */
public final class BulkReader implements AutoCloseable {
    private static final long CACHE_BYTES = 32 << 20;

    private final MappedFile mapping;
    private final SortedFile file;
    private final RowFormat format;
    private volatile boolean closed;

    private BulkReader(MappedFile mapping, SortedFile file, RowCodec codec) {
        this.mapping = mapping;
        this.file = file;
        this.format = RowFormat.reading(codec);
    }

    public static BulkReader open(Path file) {
        FileKind kind = DataFileNames.kindOf(file);
        MappedFile mapping = MappedFile.open(DataFileNames.directoryOf(file), String.valueOf(file.getFileName()), kind);
        try {
            Cache cache = new Cache(CACHE_BYTES);
            if (kind == FileKind.STRIPES) {
                StripeFile stripes = StripeFile.open(mapping, cache);
                return new BulkReader(mapping, stripes, stripes.codec());
            }
            SSTable rows = SSTable.open(mapping, cache);
            return new BulkReader(mapping, rows, rows.codec());
        } catch (RuntimeException | Error e) {
            mapping.close();
            throw e;
        }
    }

    /** That of a file of bytes to bytes has the columns {@code key} and {@code value}. */
    public Schema schema() {
        return format.schema();
    }

    /** The entries in the file. */
    public int size() {
        return file.entryCount();
    }

    /** The row with this key, given as one value for each key column, or null when it is absent. */
    public @Nullable Row get(Object... key) {
        Lookup lookup = new Lookup(format.current().wholeKey(key), format.current());
        return find(lookup) ? row(lookup.cells(format)) : null;
    }

    /** In a file of bytes to bytes, the key's value, or null when it is absent. */
    public byte @Nullable [] getBytes(byte[] key) {
        if (!format.current().isRaw()) {
            throw new SchemaException("the file is typed, and gives rows of " + schema());
        }
        Lookup lookup = new Lookup(key);
        return find(lookup) ? lookup.value() : null;
    }

    private boolean find(Lookup lookup) {
        return reading(() -> file.find(lookup))
                && lookup.hasValue()
                && (lookup.expiresAt() == Mutation.NEVER || lookup.expiresAt() > System.currentTimeMillis());
    }

    /** The stored form of a key, or of its first columns, as a bound or prefix for a {@link KeyRange}. */
    public byte[] key(Object... leadingColumns) {
        return format.current().key(leadingColumns);
    }

    /** The rows of a range in key order, read as the stream is. */
    public Stream<Row> scan(KeyRange range) {
        EntryCursor entries = reading(() -> file.cursor(range, false));
        RowReader reader = new RowReader(format);
        long now = System.currentTimeMillis();
        return Streams.stream(new AbstractIterator<Row>() {
            @Override
            protected @Nullable Row computeNext() {
                while (reading(entries::next)) {
                    if (entries.isLiveAt(now)) {
                        return row(reading(() -> reader.read(entries)));
                    }
                }
                return endOfData();
            }
        });
    }

    private Row row(Cells cells) {
        @Nullable Object[] values = new Object[cells.count()];
        for (int i = 0; i < values.length; i++) {
            values[i] = cells.get(i, schema().columns().get(i).type());
        }
        return schema().row(values);
    }

    private <T> T reading(Supplier<T> read) {
        checkOpen();
        try {
            return read.get();
        } catch (IllegalStateException e) {
            checkOpen();
            throw e;
        }
    }

    private void checkOpen() {
        if (closed) {
            throw new ClosedException("the file");
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        while (mapping.segment().scope().isAlive()) {
            try {
                mapping.close();
            } catch (IllegalStateException readerInChecksum) {
                LockSupport.parkNanos(10_000);
            }
        }
    }
}
