package dev.basalt.columnar;

import static java.util.Objects.requireNonNull;

import dev.basalt.columnar.encoding.ChunkContext;
import dev.basalt.columnar.encoding.Encoding;
import dev.basalt.columnar.encoding.LongValues;
import dev.basalt.columnar.encoding.PackedLongs;
import dev.basalt.columnar.encoding.PageCheck;
import dev.basalt.core.Cache;
import dev.basalt.core.io.ByteReader;
import dev.basalt.core.io.MappedFile;
import dev.basalt.model.Column;
import dev.basalt.model.CorruptionException;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Some neighbouring rows, as one chunk a column. A chunk is checked and opened when a reader first needs it. */
final class Stripe {
    /** Run ends are stored in 16 bits. */
    static final int MAX_ROWS = 1 << 16;

    private final MappedFile file;
    private final Cache cache;
    private final StripeColumns columns;
    private final int start;
    private final int rows;
    private final long entriesOffset;
    private final AtomicReferenceArray<@Nullable Chunk> chunks;

    private volatile PackedLongs @Nullable [] packed;

    Stripe(MappedFile file, Cache cache, StripeColumns columns, int start, int rows, long entriesOffset) {
        this.file = file;
        this.cache = cache;
        this.columns = columns;
        this.start = start;
        this.rows = rows;
        this.entriesOffset = entriesOffset;
        this.chunks = new AtomicReferenceArray<>(columns.count());
    }

    StripeColumns columns() {
        return columns;
    }

    /** The position in the file of its first row. */
    int start() {
        return start;
    }

    int rows() {
        return rows;
    }

    boolean holds(int position) {
        return position >= start && position - start < rows;
    }

    ChunkEntry entry(int column) {
        long offset = entriesOffset + (long) column * ChunkEntry.BYTES;
        try {
            return ChunkEntry.read(new ByteReader(file.copy(offset, ChunkEntry.BYTES)), rows);
        } catch (RuntimeException e) {
            throw file.malformed(offset, e);
        }
    }

    /** What reading a column reads of the file: its chunk, and those on which it leans. */
    long bytesRead(int column) {
        int other = chunk(column).leansOn();
        return entry(column).length() + (other < 0 ? 0 : bytesRead(other));
    }

    Chunk chunk(int column) {
        Chunk chunk = chunks.get(column);
        if (chunk != null) {
            return chunk;
        }
        // Of two threads that race, both keep the first one's chunk, so that evict() finds all that is cached.
        chunks.compareAndSet(column, null, open(column, cache, false));
        return requireNonNull(chunks.get(column));
    }

    /**
     * Starts a row's packed cells on their way from memory. Each lies in a page of its own. This
     * loop is short enough for the processor to wait for many at once, which the loop that decodes them is not.
     *
     * @return a number that means nothing, to be kept so that the compiler does not drop the reads
     */
    long fetch(int row) {
        PackedLongs[] known = packed;
        if (known == null) {
            known = IntStream.range(0, columns.count())
                    .<PackedLongs>mapToObj(column -> chunk(column).packed())
                    .filter(Objects::nonNull)
                    .toArray(PackedLongs[]::new);
            packed = known;
        }
        long sum = 0;
        for (PackedLongs column : known) {
            sum += column.firstWord(row);
        }
        return sum;
    }

    private Chunk open(int column, Cache cache, boolean checkAll) {
        ChunkEntry entry = entry(column);
        try {
            if (entry.length() > 0) {
                file.prefetch(entry.offset(), entry.headBytes());
            }
            file.check(entry.offset(), entry.headBytes(), entry.checksum(), describe(column));
            MemorySegment bytes = file.segment()
                    .asSlice(entry.offset(), entry.length())
                    .asSlice(ChunkPages.checksumBytes(entry.pagedBytes()));
            ChunkPages pages = new ChunkPages(file, entry, describe(column));
            Chunk chunk = new Chunk(
                    bytes,
                    entry.zone(),
                    columns.get(column).type().isStoredAsLong(),
                    new ChunkContext(cache, (other, how) -> leanOn(entry, other, how)),
                    entry.pagedBytes() == 0 ? PageCheck.NONE : pages);
            if (entry.pagedBytes() != 0 && entry.pagedBytes() != chunk.bulkBytes()) {
                throw file.damage(entry.offset(), describe(column) + " is not paged as the footer says");
            }
            if (checkAll) {
                pages.checkAll();
            }
            return chunk;
        } catch (RuntimeException e) {
            throw file.malformed(entry.offset(), e);
        }
    }

    private LongValues leanOn(ChunkEntry leaning, int column, Encoding how) {
        if (how != leaning.encoding()
                || !how.mayLeanOn(
                        entry(Objects.checkIndex(column, columns.count())).encoding())) {
            throw new IllegalArgumentException("expected a column that can be leaned on");
        }
        return requireNonNull(chunk(column).numbers());
    }

    private String describe(int column) {
        return "the chunk of column " + columns.get(column).id() + " that starts at row " + start;
    }

    /** Checks every chunk afresh, past the cache. */
    void verify() {
        for (int column = 0; column < columns.count(); column++) {
            ChunkEntry entry = entry(column);
            Column described = columns.get(column);
            if ((entry.zone().nulls() > 0 && columns.isKey(column))
                    || !open(column, new Cache(0), true).matches(entry, described.type())) {
                throw damage(describe(column) + " does not match its statistics");
            }
        }
    }

    CorruptionException damage(String problem) {
        return file.damage(entry(0).offset(), problem);
    }

    /** What to throw when reading this stripe failed. */
    RuntimeException malformed(RuntimeException cause) {
        // A closed file has no entries to read, and no offset to report.
        return file.malformed(file.segment().scope().isAlive() ? entry(0).offset() : 0, cause);
    }

    void evict() {
        for (int column = 0; column < chunks.length(); column++) {
            Chunk chunk = chunks.get(column);
            if (chunk != null) {
                chunk.evict();
            }
        }
    }
}
