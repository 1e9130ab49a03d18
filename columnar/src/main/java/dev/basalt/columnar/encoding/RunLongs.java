package dev.basalt.columnar.encoding;

import dev.basalt.core.io.ByteWriter;
import dev.basalt.core.io.MappedFile;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Runs of equal values. Each vector names the run in which it begins, so a row is sought among its own vector's runs.
 *
 * <pre>
 * tag:1  runCount:4  for each vector (firstRun:2)  lastRun:2  for each run (lastRow:2)  the runs' values, as longs
 * </pre>
 */
final class RunLongs implements LongValues {
    /** Shorter runs decode too slowly to be worth their saving. */
    private static final int MIN_MEAN_RUN_ROWS = 8;

    private final MemorySegment firstRuns;
    private final MemorySegment lastRows;
    private final LongValues values;
    private final int rows;

    RunLongs(Sections in, int rows, int nesting) {
        int runs = in.number(1, rows);
        this.firstRuns = in.next((Vectors.count(rows) + 1L) * Short.BYTES);
        this.lastRows = in.next((long) runs * Short.BYTES);
        this.values = LongEncodings.read(in.rest(), runs, nesting + 1);
        this.rows = rows;
    }

    /** Null if the runs are too short. There are at most 65,536 values. */
    static byte @Nullable [] encode(long[] values) {
        long[] runValues = new long[values.length / MIN_MEAN_RUN_ROWS];
        ByteWriter firstRuns = new ByteWriter();
        ByteWriter lastRows = new ByteWriter();
        int runs = 0;
        for (int row = 0; row < values.length; row++) {
            if (Vectors.slot(row) == 0) {
                writeShort(runs, firstRuns);
            }
            if (row == values.length - 1 || values[row] != values[row + 1]) {
                if (runs == runValues.length) {
                    return null;
                }
                runValues[runs++] = values[row];
                writeShort(row, lastRows);
            }
        }
        writeShort(runs - 1, firstRuns);
        return Encoding.RUN_ENDS
                .begin()
                .fixedInt(runs)
                .raw(firstRuns.toArray())
                .raw(lastRows.toArray())
                .raw(LongEncodings.direct(Arrays.copyOf(runValues, runs)))
                .toArray();
    }

    private static void writeShort(int value, ByteWriter out) {
        out.fixedByte(value).fixedByte(value >> Byte.SIZE);
    }

    private static int readShort(MemorySegment shorts, int index) {
        return Short.toUnsignedInt(shorts.get(MappedFile.SHORT, (long) index * Short.BYTES));
    }

    private int runOf(int row) {
        int run = readShort(firstRuns, Vectors.of(row));
        int candidates = readShort(firstRuns, Vectors.of(row) + 1) - run + 1;
        while (candidates > 1) {
            int half = candidates >> 1;
            // Arithmetic in place of a branch, which would guess wrong half the time.
            run += half & ((readShort(lastRows, run + half - 1) - row) >> 31);
            candidates -= half;
        }
        return run;
    }

    private int startOf(int run) {
        return run == 0 ? 0 : readShort(lastRows, run - 1) + 1;
    }

    @Override
    public long get(int row) {
        return values.get(runOf(row));
    }

    @Override
    public void decode(int vector, long[] out, long[] scratch) {
        int size = Vectors.size(vector, rows);
        int run = readShort(firstRuns, vector);
        for (int filled = 0; filled < size; run++) {
            int end = Math.min(size, startOf(run + 1) - Vectors.firstRow(vector));
            Sections.require(end > filled, "runs in order");
            Arrays.fill(out, filled, end, values.get(run));
            filled = end;
        }
    }

    @Override
    public long find(long value, long within, boolean distinct) {
        int from = Span.start(within);
        int to = Span.end(within);
        long runs = values.find(value, Span.of(runOf(from), runOf(to - 1) + 1), true);
        return Span.of(Math.clamp(startOf(Span.start(runs)), from, to), Math.clamp(startOf(Span.end(runs)), from, to));
    }
}
