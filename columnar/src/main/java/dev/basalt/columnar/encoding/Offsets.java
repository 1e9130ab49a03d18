package dev.basalt.columnar.encoding;

import dev.basalt.core.io.ByteWriter;
import dev.basalt.core.io.MappedFile;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Objects;

/**
 * Where each string lies among strings laid end to end. Within a vector, string {@code i} ends at {@code start + (i + 1)
 * * stride + deviation}, so strings of one length cost nothing and others a few bits.
 *
 * <pre>
 * for each vector (start:4  stride:4)  length:4  the deviations, as longs
 * </pre>
 */
final class Offsets {
    private static final int SPARSE_DIVISOR = 10;

    private final MemorySegment lines;
    private final LongValues deviations;

    Offsets(Sections in, int rows) {
        lines = in.next((long) Vectors.count(rows) * Long.BYTES);
        deviations = in.sized().longs(rows);
    }

    static void write(int[] lengths, ByteWriter out) {
        long[] deviations = new long[lengths.length];
        // Where few strings have any bytes, a flat line leaves the deviations in long runs.
        boolean sparse = Arrays.stream(lengths).filter(length -> length > 0).count() < lengths.length / SPARSE_DIVISOR;
        int start = 0;
        for (int vector = 0; vector < Vectors.count(lengths.length); vector++) {
            int from = Vectors.firstRow(vector);
            int to = Vectors.endRow(vector, lengths.length);
            int bytes = Arrays.stream(lengths, from, to).sum();
            int stride = sparse ? 0 : Math.round((float) bytes / (to - from));
            out.fixedInt(start).fixedInt(stride);
            start += bytes;
            long deviation = 0;
            for (int row = from; row < to; row++) {
                deviation += lengths[row] - stride;
                deviations[row] = deviation;
            }
        }
        Sections.writeSized(
                (sparse ? Cascade.of(Aim.SPEED, false).forCodes() : Cascade.direct()).encode(deviations), out);
    }

    /** The {@link Span} of a row's bytes, which is checked to lie within {@code totalBytes}. */
    long span(int row, int totalBytes) {
        long line = lines.get(MappedFile.LONG, (long) Vectors.of(row) * Long.BYTES);
        int stride = (int) (line >> 32);
        int slot = Vectors.slot(row);
        int expected = (int) line + slot * stride;
        int start = slot == 0 ? expected : expected + (int) deviations.get(row - 1);
        int end = expected + stride + (int) deviations.get(row);
        return Span.of(Objects.checkFromToIndex(start, end, totalBytes), end);
    }

    /** Puts where each of a vector's {@code size} strings ends in {@code ends}, unchecked. */
    void decode(int vector, int size, long[] ends, long[] scratch) {
        long line = lines.get(MappedFile.LONG, (long) vector * Long.BYTES);
        int stride = (int) (line >> 32);
        deviations.decode(vector, ends, scratch);
        for (int slot = 0; slot < size; slot++) {
            ends[slot] += (int) line + (slot + 1L) * stride;
        }
    }
}
