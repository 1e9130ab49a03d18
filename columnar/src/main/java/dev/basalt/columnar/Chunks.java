package dev.basalt.columnar;

import static java.util.Objects.requireNonNull;

import dev.basalt.columnar.encoding.ChunkContext;
import dev.basalt.columnar.encoding.Encoding;
import dev.basalt.columnar.encoding.LongValues;
import dev.basalt.columnar.encoding.PackedLongs;
import dev.basalt.columnar.encoding.PageCheck;
import dev.basalt.columnar.encoding.StringValues;
import dev.basalt.core.Cache;
import dev.basalt.core.io.ByteReader;
import dev.basalt.core.io.MappedFile;
import dev.basalt.model.ColumnType;
import dev.basalt.model.CorruptionException;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Numbered chunks of the same rows, whose entries lie side by side in the file. Any thread may call. A chunk is checked
 * and opened when a reader first needs it.
 */
abstract sealed class Chunks permits Stripe, SplitValues {
    final MappedFile file;
    final Cache cache;
    private final int rows;
    private final long entriesOffset;
    private final AtomicReferenceArray<@Nullable Chunk> chunks;
    private volatile PackedLongs @Nullable [] packed;

    Chunks(MappedFile file, Cache cache, int count, int rows, long entriesOffset) {
        this.file = file;
        this.cache = cache;
        this.rows = rows;
        this.entriesOffset = entriesOffset;
        this.chunks = new AtomicReferenceArray<>(count);
    }

    abstract ColumnType type(int column);

    /** Names a chunk in a message. */
    abstract String describe(int column);

    /** Opens the strings of a chunk, whose encoded values these are. */
    StringValues strings(int column, MemorySegment values, ChunkContext context, PageCheck pages) {
        return StringValues.read(values, rows, context, pages);
    }

    final int rows() {
        return rows;
    }

    final int count() {
        return chunks.length();
    }

    final ChunkEntry entry(int column) {
        long offset = entriesOffset + (long) column * ChunkEntry.BYTES;
        try {
            return ChunkEntry.read(new ByteReader(file.copy(offset, ChunkEntry.BYTES)), rows);
        } catch (RuntimeException e) {
            throw file.malformed(offset, e);
        }
    }

    /** What reading a column reads of the file: its chunk, those on which it leans, and those into which it is split. */
    final long bytesRead(int column) {
        Chunk chunk = chunk(column);
        SplitValues split = chunk.split();
        return entry(column).length()
                + (chunk.leansOn() < 0 ? 0 : bytesRead(chunk.leansOn()))
                + (split == null ? 0 : split.storedBytes());
    }

    final long storedBytes() {
        return IntStream.range(0, count())
                .mapToLong(column -> entry(column).length())
                .sum();
    }

    final Chunk chunk(int column) {
        Chunk chunk = chunks.get(column);
        if (chunk != null) {
            return chunk;
        }
        // Of two threads that race, both keep the first one's chunk, so that evict() finds all that is cached.
        chunks.compareAndSet(column, null, open(column, cache, false));
        return requireNonNull(chunks.get(column));
    }

    /** A column as it is stored, for a scan. */
    final ChunkSource source(int column) {
        return new ChunkSource(entry(column).zone(), () -> chunk(column), () -> bytesRead(column));
    }

    /**
     * Starts a row's packed cells on their way from memory. Each lies in a page of its own. This
     * loop is short enough for the processor to wait for many at once, which the loop that decodes them is not.
     *
     * @return a number that means nothing, to be kept so that the compiler does not drop the reads
     */
    final long fetch(int row) {
        PackedLongs[] known = packed;
        if (known == null) {
            known = IntStream.range(0, count())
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
            ChunkContext context = new ChunkContext(cache, (other, how) -> leanOn(entry, other, how));
            Chunk chunk = new Chunk(
                    bytes,
                    entry.zone(),
                    type(column).isStoredAsLong(),
                    context,
                    values -> strings(column, values, context, entry.pagedBytes() == 0 ? PageCheck.NONE : pages));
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
                || !how.mayLeanOn(entry(Objects.checkIndex(column, count())).encoding())) {
            throw new IllegalArgumentException("expected a column that can be leaned on");
        }
        return requireNonNull(chunk(column).numbers());
    }

    /** Checks every chunk afresh, past the cache. */
    void verify() {
        for (int column = 0; column < count(); column++) {
            Chunk chunk = open(column, new Cache(0), true);
            SplitValues split = chunk.split();
            try {
                if (split != null) {
                    split.verify();
                }
                if (!chunk.matches(entry(column), type(column))) {
                    throw mismatch(column);
                }
            } finally {
                chunk.evict();
            }
        }
    }

    final CorruptionException mismatch(int column) {
        return damage(describe(column) + " does not match its statistics");
    }

    final CorruptionException damage(String problem) {
        return file.damage(entry(0).offset(), problem);
    }

    void evict() {
        for (int column = 0; column < count(); column++) {
            Chunk chunk = chunks.get(column);
            if (chunk != null) {
                chunk.evict();
            }
        }
    }
}
