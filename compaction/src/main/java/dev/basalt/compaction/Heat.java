package dev.basalt.compaction;

import dev.basalt.core.Keys;
import dev.basalt.model.KeyRange;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What has lately been done to one table, by key range: samples of its flushed writes and of its reads, over the last
 * {@code windowMillis}. Kept in memory only, so a table has no known cold range until one window after the store opens.
 * Any thread may call.
 */
public final class Heat {
    /** One read in this many is noted. */
    public static final int READ_SAMPLING = 1024;

    private static final int READ_SAMPLES = 256;
    private static final int ENTRIES_PER_WRITE_SAMPLE = 512;
    private static final int MIN_WRITE_SAMPLES = 256;
    private static final int MAX_WRITE_SAMPLES = 16 << 10;
    /** Flushes within this part of a window share their samples, which would otherwise grow with the rate of flushes. */
    private static final int PERIODS_PER_WINDOW = 8;

    private static final int SAMPLE_KEY_BYTES = 256;

    @SuppressWarnings("ArrayRecordComponent") // Private, and never compared.
    private record Sample(byte[] key, long atMillis) {}

    /** Keys at even steps through the writes flushed in one period, each standing for {@code weight} of them. */
    private record Flush(List<byte[]> keys, double weight, long firstMillis, long atMillis) {
        Flush and(Flush later) {
            double writes = weight * keys.size() + later.weight * later.keys.size();
            int count = sampleCount(Math.round(writes));
            double step = writes / count;
            List<byte[]> joined = new ArrayList<>();
            double passed = 0;
            for (int mine = 0, theirs = 0; mine < keys.size() || theirs < later.keys.size(); ) {
                boolean takeMine = theirs == later.keys.size()
                        || (mine < keys.size() && Keys.compare(keys.get(mine), later.keys.get(theirs)) <= 0);
                byte[] key = takeMine ? keys.get(mine++) : later.keys.get(theirs++);
                passed += takeMine ? weight : later.weight;
                while (joined.size() < count && (joined.size() + 0.5) * step <= passed) {
                    joined.add(key);
                }
            }
            return new Flush(joined, step, firstMillis, later.atMillis);
        }
    }

    private final long windowMillis;
    private final long sinceMillis;
    private final Deque<Flush> flushes = new ArrayDeque<>();
    private final Deque<Sample> reads = new ArrayDeque<>();
    private long flushedBytes;
    private volatile long lastColumnScanMillis = Long.MIN_VALUE;
    private long wastedSteps;
    private @Nullable KeyRange wastedIn;

    public Heat(long windowMillis, long nowMillis) {
        this.windowMillis = windowMillis;
        this.sinceMillis = nowMillis;
    }

    public void noteFlush(Slice written, long nowMillis) {
        int entries = written.entries();
        int count = sampleCount(entries);
        List<byte[]> keys = IntStream.range(0, count)
                .mapToObj(i ->
                        shortened(written.file().contents().keyAt((int) ((2L * i + 1) * entries / (2L * count)))))
                .toList();
        synchronized (this) {
            forgetOld(nowMillis);
            if (count > 0) {
                Flush flush = new Flush(keys, (double) entries / count, nowMillis, nowMillis);
                boolean samePeriod = !flushes.isEmpty()
                        && nowMillis - flushes.getLast().firstMillis < windowMillis / PERIODS_PER_WINDOW;
                flushes.add(samePeriod ? flushes.removeLast().and(flush) : flush);
            }
            flushedBytes += written.rowBytes();
        }
    }

    private static int sampleCount(long writes) {
        return (int)
                Math.min(writes, Math.clamp(writes / ENTRIES_PER_WRITE_SAMPLE, MIN_WRITE_SAMPLES, MAX_WRITE_SAMPLES));
    }

    /** For one in {@link #READ_SAMPLING} of the gets and row scans. */
    public synchronized void noteRead(byte[] key, long nowMillis) {
        if (reads.size() == READ_SAMPLES) {
            reads.removeFirst();
        }
        reads.add(new Sample(shortened(key), nowMillis));
    }

    public void noteColumnScan(long nowMillis) {
        lastColumnScanMillis = nowMillis;
    }

    /** A scan stepped over this many deleted entries, somewhere in {@code range}. */
    public synchronized void noteWastedSteps(KeyRange range, long steps) {
        wastedSteps += steps;
        wastedIn = wastedIn == null ? range : wastedIn.span(range);
    }

    long windowMillis() {
        return windowMillis;
    }

    boolean coversWholeWindow(long nowMillis) {
        return nowMillis - sinceMillis >= windowMillis;
    }

    boolean isScannedByColumn(long nowMillis) {
        return lastColumnScanMillis > nowMillis - windowMillis;
    }

    /** Row-form bytes flushed since the store opened. */
    synchronized long flushedBytes() {
        return flushedBytes;
    }

    /** The most writes that one sample stands for, which is how coarse {@link #writesIn} is. */
    synchronized double writesPerSample(long nowMillis) {
        forgetOld(nowMillis);
        return flushes.stream().mapToDouble(Flush::weight).reduce(1, Math::max);
    }

    synchronized double writesIn(KeyRange range, long nowMillis) {
        forgetOld(nowMillis);
        byte[] end = range.end();
        double writes = 0;
        for (Flush flush : flushes) {
            int to = end == null ? flush.keys.size() : rank(flush.keys, end);
            writes += flush.weight * (to - rank(flush.keys, range.start()));
        }
        return writes;
    }

    /** The reads by key in one window, or none if the table is also being scanned by column. */
    synchronized double unopposedReadsIn(KeyRange range, long nowMillis) {
        forgetOld(nowMillis);
        if (reads.isEmpty() || isScannedByColumn(nowMillis)) {
            return 0;
        }
        // Full samples reach back less than a window.
        double stretch = reads.size() < READ_SAMPLES
                ? 1
                : (double) windowMillis / (double) Math.max(1, nowMillis - reads.getFirst().atMillis);
        return stretch
                * READ_SAMPLING
                * reads.stream().filter(read -> range.contains(read.key)).count();
    }

    synchronized long wastedStepsIn(KeyRange range) {
        return wastedIn != null && wastedIn.overlaps(range) ? wastedSteps : 0;
    }

    synchronized void forgetWastedSteps() {
        wastedSteps = 0;
        wastedIn = null;
    }

    private void forgetOld(long nowMillis) {
        while (!flushes.isEmpty() && nowMillis - flushes.getFirst().atMillis >= windowMillis) {
            flushes.removeFirst();
        }
        while (!reads.isEmpty() && nowMillis - reads.getFirst().atMillis >= windowMillis) {
            reads.removeFirst();
        }
    }

    /** How many samples lie below the key. Several may be equal. */
    private static int rank(List<byte[]> sorted, byte[] key) {
        return ~Collections.binarySearch(sorted, key, (sample, sought) -> Keys.compare(sample, sought) < 0 ? -1 : 1);
    }

    private static byte[] shortened(byte[] key) {
        return Arrays.copyOf(key, Math.min(key.length, SAMPLE_KEY_BYTES));
    }
}
