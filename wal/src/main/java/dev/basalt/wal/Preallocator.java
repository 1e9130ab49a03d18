package dev.basalt.wal;

import dev.basalt.model.StorageException;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps zeroed space, and a spare file, ahead of the appending thread. That thread makes for itself whatever is not
 * ready, so neither the timing of the background work nor its failure decides an outcome.
 */
final class Preallocator {
    /** A log that has written less than this, or whose files are no larger, does without the thread. */
    private static final int SMALL_STEP_BYTES = 64 << 10;

    /** Cheaper by the byte, for a log that writes much. */
    private static final int BULK_STEP_BYTES = 512 << 10;

    private static final int MAX_AHEAD_BYTES = 4 << 20;

    private final LogFiles files;
    private final LongSupplier bytesWritten;
    private final boolean worksAhead;
    private final Worker worker = new Worker("basalt-log-prepare", Worker.NO_PERIOD, this::prepare);

    Preallocator(LogFiles files, LongSupplier bytesWritten, int fileBytes) {
        this.files = files;
        this.bytesWritten = bytesWritten;
        this.worksAhead = fileBytes > SMALL_STEP_BYTES;
    }

    /** Reserves the file up to an offset. Returns the offset that appends may reach before they call again. */
    long reserve(LogFile file, long upTo) {
        int aheadBytes = aheadBytes();
        if (worksAhead && aheadBytes >= SMALL_STEP_BYTES) {
            worker.wake();
        }
        int stepBytes = stepBytes(aheadBytes);
        file.reserve(upTo, stepBytes);
        long stepEnd = Math.ceilDiv(upTo, stepBytes) * stepBytes;
        return file.isReserved(stepEnd) ? stepEnd : upTo;
    }

    void stop() {
        worker.stop();
    }

    /** Grows with what has been written, so that a quiet store holds little. */
    private int aheadBytes() {
        return (int) Math.min(bytesWritten.getAsLong(), MAX_AHEAD_BYTES);
    }

    private static int stepBytes(int aheadBytes) {
        return aheadBytes == MAX_AHEAD_BYTES ? BULK_STEP_BYTES : SMALL_STEP_BYTES;
    }

    private void prepare() {
        try {
            reserveAhead(files.newest());
            reserveAhead(files.prepareSpare());
        } catch (StorageException ignored) {
            // No record depends on this yet. The append that does will try for itself, and report what it meets.
        }
    }

    private void reserveAhead(@Nullable LogFile file) {
        if (file != null && file.tryRetain()) {
            try {
                int aheadBytes = aheadBytes();
                file.reserve((long) file.end() + aheadBytes, stepBytes(aheadBytes));
            } finally {
                file.release();
            }
        }
    }
}
