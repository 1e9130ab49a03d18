package dev.basalt.columnar;

import static java.util.Objects.requireNonNull;

import dev.basalt.columnar.encoding.ChunkContext;
import dev.basalt.columnar.encoding.Dictionary;
import dev.basalt.columnar.encoding.LongValues;
import dev.basalt.columnar.encoding.PackedLongs;
import dev.basalt.columnar.encoding.PageCheck;
import dev.basalt.columnar.encoding.ScaledLongs;
import dev.basalt.columnar.encoding.StringDictionary;
import dev.basalt.columnar.encoding.StringReader;
import dev.basalt.columnar.encoding.StringValues;
import dev.basalt.columnar.encoding.Vectors;
import dev.basalt.core.Cache;
import dev.basalt.core.io.MappedFile;
import dev.basalt.model.ColumnType;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One column of one stripe, after its {@link ChunkPages}. It is read in place, by any thread. A chunk of nothing but nulls
 * has no bytes at all.
 *
 * <pre>
 * if there are nulls (one bit a row, in words of 8 bytes)  prefixLength:1  prefix
 * for each vector (min:8  max:8  nulls:2)  the encoded values
 * </pre>
 */
final class Chunk {
    private static final int ZONE_BYTES = 2 * Long.BYTES + Short.BYTES;
    private static final int NOT_SCALED = -1;

    private final MemorySegment bytes;
    private final ChunkContext context;
    private final Zone zone;
    private final int scale;
    private final int rows;
    private final int nulls;
    private final int prefixOffset;
    private final int zonesOffset;
    private final @Nullable LongValues longs;
    private final @Nullable StringValues strings;

    /** @param stringsOf opens the encoded values, if they are strings */
    Chunk(
            MemorySegment bytes,
            Zone zone,
            boolean isLong,
            ChunkContext context,
            Function<MemorySegment, StringValues> stringsOf) {
        this.zone = zone;
        this.scale = NOT_SCALED;
        this.bytes = bytes;
        this.context = context;
        rows = zone.rows();
        nulls = zone.nulls();
        if (zone.isAllNull()) {
            prefixOffset = 0;
            zonesOffset = 0;
            longs = null;
            strings = null;

            return;
        }
        prefixOffset = 1 + (nulls == 0 ? 0 : bitmapBytes(rows));
        zonesOffset = prefixOffset + Byte.toUnsignedInt(bytes.get(ValueLayout.JAVA_BYTE, prefixOffset - 1L));
        MemorySegment values = bytes.asSlice(zonesOffset + (long) ZONE_BYTES * Vectors.count(rows));
        longs = isLong ? LongValues.read(values, rows, context) : null;
        strings = isLong ? null : stringsOf.apply(values);
    }

    private Chunk(Chunk stored, int scale) {
        this.scale = scale;
        zone = stored.zone.asDoubles(scale);
        bytes = stored.bytes;
        context = stored.context;
        rows = stored.rows;
        nulls = stored.nulls;
        prefixOffset = stored.prefixOffset;
        zonesOffset = stored.zonesOffset;
        longs = stored.longs == null ? null : new ScaledLongs(stored.longs, scale, rows);
        strings = null;
    }

    /** A chunk that is in no file. What it decodes lives as long as it does. */
    static Chunk onHeap(byte[] bytes, Zone zone, boolean isLong) {
        ChunkContext context = ChunkContext.alone(new Cache(Long.MAX_VALUE));
        return new Chunk(
                MemorySegment.ofArray(bytes),
                zone,
                isLong,
                context,
                values -> StringValues.read(values, zone.rows(), context, PageCheck.NONE));
    }

    /** A view of its longs and their statistics, divided by a power of ten. */
    Chunk asDoubles(int exponent) {
        return new Chunk(this, exponent);
    }

    long bytes() {
        return bytes.byteSize();
    }

    /** For a chunk on the heap. A dictionary is held a second time, decoded. */
    long heapBytes() {
        return bytes()
                + (strings instanceof StringDictionary coded ? coded.entries().heapBytes() : 0);
    }

    /** Its strings, if they are split documents. */
    @Nullable
    SplitValues split() {
        return strings instanceof SplitValues split ? split : null;
    }

    /** The statistics of all its rows. */
    Zone zone() {
        return zone;
    }

    static int bitmapBytes(int rows) {
        return Math.ceilDiv(rows, Long.SIZE) * Long.BYTES;
    }

    /** Null unless the chunk holds longs, and not only nulls. */
    @Nullable
    LongValues longs() {
        return longs;
    }

    /** For a chunk that holds byte strings, and not only nulls. */
    StringValues strings() {
        return requireNonNull(strings);
    }

    /** Its longs or its strings' codes, if it has either. */
    @Nullable
    LongValues numbers() {
        return strings instanceof StringDictionary coded ? coded.uncheckedCodes() : longs;
    }

    /** The packed numbers from which reading a row starts, if there are any. */
    @Nullable
    PackedLongs packed() {
        LongValues numbers = numbers();
        return numbers == null ? null : numbers.packed();
    }

    /** The column that is read along with this one, or -1. */
    int leansOn() {
        return context.leansOn();
    }

    int bulkBytes() {
        return strings == null ? 0 : strings.bulkBytes();
    }

    @Nullable
    Dictionary dictionary() {
        return longs instanceof Dictionary coded ? coded : strings instanceof Dictionary coded ? coded : null;
    }

    boolean isNull(int row) {
        return nulls != 0 && (nulls == rows || ((bytes.get(ValueLayout.JAVA_BYTE, row >> 3) >> (row & 7)) & 1) != 0);
    }

    /** For a chunk with both nulls and values: copies the words of the bitmap that a vector has. */
    void readNulls(int vector, long[] bitmap) {
        int words = Math.ceilDiv(Vectors.size(vector, rows), Long.SIZE);
        MemorySegment.copy(bytes, MappedFile.LONG, Vectors.firstRow(vector) / Byte.SIZE, bitmap, 0, words);
    }

    /** What all its strings begin with, and the bounds in {@link #zone} leave out. */
    byte[] prefix() {
        return bytes.asSlice(prefixOffset, (long) zonesOffset - prefixOffset).toArray(ValueLayout.JAVA_BYTE);
    }

    /** For a chunk that has values. */
    Zone zone(int vector) {
        long at = zonesOffset + (long) ZONE_BYTES * vector;
        Zone stored = new Zone(
                bytes.get(MappedFile.LONG, at),
                bytes.get(MappedFile.LONG, at + Long.BYTES),
                bytes.get(MappedFile.SHORT, at + 2 * Long.BYTES),
                Vectors.size(vector, rows));
        return scale == NOT_SCALED ? stored : stored.asDoubles(scale);
    }

    /** Where a string would lie in a vector of strings that ascend evenly. */
    int guessRow(int vector, byte[] array, int offset, int length) {
        return guessRow(vector, StringHeads.of(array, offset + zonesOffset - prefixOffset, offset + length));
    }

    /** Where a long would lie in a vector of longs that ascend evenly. */
    int guessRow(int vector, long value) {
        Zone bounds = zone(vector);
        double share = ((double) value - bounds.min()) / Math.max(1, (double) bounds.max() - bounds.min());
        return Vectors.firstRow(vector) + Math.clamp(Math.round(share * (bounds.rows() - 1)), 0, bounds.rows() - 1);
    }

    /** Reads every value, to check that the statistics here and in the footer are those of the data. */
    boolean matches(ChunkEntry entry, ColumnType type) {
        ChunkBuilder copy = new ChunkBuilder(type);
        StringReader reader = strings == null ? null : strings.reader();
        for (int row = 0; row < rows; row++) {
            if (isNull(row)) {
                copy.addNull();
            } else if (reader != null) {
                copy.addString(reader, row);
            } else {
                copy.addLong(requireNonNull(longs).get(row));
            }
        }
        byte[] header = copy.header().toArray();
        return copy.zone().equals(entry.zone())
                && copy.rawBytes() == entry.rawBytes()
                && bytes.asSlice(0, header.length).mismatch(MemorySegment.ofArray(header)) < 0;
    }

    void evict() {
        context.evict();
        if (strings instanceof SplitValues split) {
            split.evict();
        }
    }
}
