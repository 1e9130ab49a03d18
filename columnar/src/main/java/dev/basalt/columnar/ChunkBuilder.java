package dev.basalt.columnar;

import dev.basalt.columnar.encoding.Aim;
import dev.basalt.columnar.encoding.Draft;
import dev.basalt.columnar.encoding.Encoding;
import dev.basalt.columnar.encoding.SharedPrefix;
import dev.basalt.columnar.encoding.StringReader;
import dev.basalt.columnar.encoding.Vectors;
import dev.basalt.core.io.ByteWriter;
import dev.basalt.core.io.FileOutput;
import dev.basalt.core.row.Cells;
import dev.basalt.model.ColumnType;
import dev.basalt.scan.ByteStrings;
import dev.basalt.scan.ColumnVector;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** Gathers one column of one stripe, and writes it as {@link Chunk} reads it. */
final class ChunkBuilder {
    private final boolean isLong;
    private final boolean isFloating;
    private final int naturalBytes;
    private final BitSet nulls = new BitSet();
    private final ByteStrings strings = new ByteStrings();
    private long[] longs = {};
    private int rows;

    ChunkBuilder(ColumnType type) {
        isLong = type.isStoredAsLong();
        isFloating = type.isFloating();
        naturalBytes = switch (type.kind()) {
            case BOOLEAN -> 1;
            case INT, FLOAT, DATE -> Integer.BYTES;
            default -> Long.BYTES;
        };
    }

    /** Returns the cell's weight in bytes. A string counts twice, since its encodings are tried on copies. */
    int add(Cells cells, int cell) {
        if (cells.isNull(cell)) {
            addNull();
        } else if (isLong) {
            addLong(cells.number(cell));
        } else {
            strings.add(cells.array(cell), cells.offset(cell), cells.length(cell));
            rows++;
            return Long.BYTES + 2 * cells.length(cell);
        }
        return Long.BYTES;
    }

    /** Adds rows {@code from} up to {@code to}, and returns their weight in bytes. */
    long add(ColumnVector vector, int from, int to) {
        int count = to - from;
        boolean hasNulls = vector.hasNulls();
        for (int row = from; hasNulls && row < to; row++) {
            if (vector.isNull(row)) {
                nulls.set(rows + row - from);
            }
        }
        long weight = (long) Long.BYTES * count;
        if (isLong) {
            if (rows + count > longs.length) {
                longs = Arrays.copyOf(longs, 2 * Integer.highestOneBit(Math.max(16, rows + count) - 1));
            }
            System.arraycopy(vector.longs(), from, longs, rows, count);
        } else {
            weight += 2L * addStrings(vector, from, to);
        }
        rows += count;
        return weight;
    }

    private int addStrings(ColumnVector vector, int from, int to) {
        ByteStrings source = vector.strings();
        for (int row = from; row < to; row++) {
            if (vector.isNull(row)) {
                strings.extend(0);
            } else {
                int index = (int) vector.getLong(row);
                strings.add(source.array(), source.offset(index), source.length(index));
            }
        }
        return strings.offset(strings.count()) - strings.offset(rows);
    }

    /** For a column of longs. */
    void addNulls(int count) {
        nulls.set(rows, rows + count);
        rows += count;
    }

    void addNull() {
        nulls.set(rows++);
        if (!isLong) {
            strings.extend(0);
        }
    }

    void addLong(long value) {
        if (rows >= longs.length) {
            longs = Arrays.copyOf(longs, Math.max(16, 2 * Integer.highestOneBit(rows)));
        }
        longs[rows++] = value;
    }

    void addString(StringReader reader, int row) {
        reader.append(row, strings);
        rows++;
    }

    /** The strings so far, of which a null row's is empty. */
    ByteStrings strings() {
        return strings;
    }

    boolean isNull(int row) {
        return nulls.get(row);
    }

    int rawBytes() {
        return isLong ? naturalBytes * (rows - nulls.cardinality()) : strings.offset(rows);
    }

    /** The statistics of the whole chunk, which the footer holds. */
    Zone zone() {
        return zone(0, rows, 0);
    }

    private Zone zone(int from, int to, int prefixBytes) {
        long[] extremes = {Long.MAX_VALUE, Long.MIN_VALUE};
        int nullCount = to - from;
        BitSet gaps = nulls.get(from, to);
        for (int start = gaps.nextClearBit(0), end; start < to - from; start = gaps.nextClearBit(end)) {
            end = gaps.nextSetBit(start);
            end = end < 0 ? to - from : end;
            if (isLong) {
                widenByLongs(extremes, from + start, from + end);
            } else {
                widenByStrings(extremes, from + start, from + end, prefixBytes);
            }
            nullCount -= end - start;
        }
        return new Zone(extremes[0], extremes[1], nullCount, to - from);
    }

    private void widenByLongs(long[] extremes, int from, int to) {
        long[] values = longs;
        long min = extremes[0];
        long max = extremes[1];
        for (int row = from; row < to; row++) {
            long value = values[row];
            min = value < min ? value : min;
            max = value > max ? value : max;
        }
        extremes[0] = min;
        extremes[1] = max;
    }

    private void widenByStrings(long[] extremes, int from, int to, int prefixBytes) {
        byte[] array = strings.array();
        long min = extremes[0];
        long max = extremes[1];
        for (int row = from; row < to; row++) {
            int start = strings.offset(row) + prefixBytes;
            int end = strings.offset(row + 1);
            // Most strings are ruled out by their first byte, which is a head's highest.
            int first = (byte) ((start < end ? array[start] : 0) ^ Byte.MIN_VALUE);
            if (first <= min >> (Long.SIZE - Byte.SIZE) || first >= max >> (Long.SIZE - Byte.SIZE)) {
                long head = StringHeads.of(array, start, end);
                min = head < min ? head : min;
                max = head > max ? head : max;
            }
        }
        extremes[0] = min;
        extremes[1] = max;
    }

    /** All that comes before the values: the null bitmap and the vectors' statistics. */
    ByteWriter header() {
        ByteWriter out = new ByteWriter();
        if (nulls.cardinality() == rows) {
            return out;
        }
        if (!nulls.isEmpty()) {
            out.raw(Arrays.copyOf(nulls.toByteArray(), Chunk.bitmapBytes(rows)));
        }
        byte[] prefix = isLong ? new byte[0] : SharedPrefix.of(strings, nulls, 0, rows);
        out.fixedByte(prefix.length).raw(prefix);
        for (int vector = 0; vector < Vectors.count(rows); vector++) {
            Zone zone = zone(Vectors.firstRow(vector), Vectors.endRow(vector, rows), prefix.length);
            out.fixedLong(zone.min())
                    .fixedLong(zone.max())
                    .fixedByte(zone.nulls())
                    .fixedByte(zone.nulls() >> Byte.SIZE);
        }
        return out;
    }

    /** Encodes the values, after the last has been added. Null if all are null. */
    @Nullable
    Draft draft(boolean isKey, Aim aim) {
        if (nulls.cardinality() == rows) {
            return null;
        } else if (!isLong) {
            return Draft.ofStrings(strings, nulls, isKey, aim);
        }
        // A draft changes only the values of null rows, so it can share the array.
        longs = longs.length == rows ? longs : Arrays.copyOf(longs, rows);
        return Draft.ofLongs(longs, nulls, isFloating, isKey, aim);
    }

    ChunkEntry write(@Nullable Draft draft, FileOutput out) {
        return draft == null
                ? write(new byte[0], 0, Encoding.CONSTANT, out)
                : write(draft.bytes(), draft.bulkBytes(rows), draft.encoding(), out);
    }

    /** Encodes the values hastily, as a chunk that is in no file. */
    Chunk onHeap() {
        Draft draft = draft(false, Aim.HASTE);
        return Chunk.onHeap(
                header().raw(draft == null ? new byte[0] : draft.bytes()).toArray(), zone(), isLong);
    }

    ChunkEntry write(byte[] values, int bulkBytes, Encoding encoding, FileOutput out) {
        Zone zone = zone();
        ByteWriter header = header();
        int paged = ChunkPages.pagedBytes(bulkBytes);
        int length = ChunkPages.checksumBytes(paged) + header.length() + values.length;
        ByteWriter head = ChunkPages.checksums(values, paged, out.position() + length - paged)
                .raw(header.array(), 0, header.length())
                .raw(values, 0, values.length - paged);
        ChunkEntry entry = new ChunkEntry(out.position(), length, head.checksum(), zone, rawBytes(), encoding, paged);
        out.write(head);
        out.write(values, values.length - paged, paged);
        return entry;
    }
}
