package dev.basalt.wal;

import dev.basalt.core.Mutation;
import java.util.List;
import java.util.zip.CRC32C;
import net.openhft.chronicle.bytes.Bytes;

/**
 * Encodes records into log files, for one thread at a time. A body is a count and that many mutations. Every number is
 * in stop-bit form, and an array is its length and its bytes.
 *
 * <pre>
 * | 1 | table | key   | value |           a put
 * | 2 | table | key   | value | expiry |  a put that expires
 * | 3 | table | key   |                   a delete
 * | 4 | table | start | end   |           a range delete
 * | 5 | table | start |                   a range delete with no end
 * </pre>
 */
final class RecordWriter {
    static final int PUT = 1;
    static final int EXPIRING_PUT = 2;
    static final int DELETE = 3;
    static final int DELETE_RANGE = 4;
    static final int DELETE_FROM = 5;
    static final int MAX_NUMBER_BYTES = 10;

    /** A kind, a table, two lengths and an expiry. */
    private static final int MAX_MUTATION_OVERHEAD_BYTES = 1 + 6 + 5 + 5 + MAX_NUMBER_BYTES;

    /** A longer array goes straight to the file. */
    private static final int MAX_COPIED_BYTES = 2048;

    private static final int BUFFER_BYTES = 32 << 10;
    private static final int DRAIN_AT = BUFFER_BYTES - 2 * MAX_COPIED_BYTES - MAX_MUTATION_OVERHEAD_BYTES;

    /** Room for a frame, then the part of the body that has not gone to the file yet. */
    private final byte[] buffer = new byte[BUFFER_BYTES];

    private final Bytes<byte[]> out = ChronicleBuffers.over(buffer);
    private final Frame frame = new Frame();
    private final CRC32C bodyChecksum = new CRC32C();
    private int streamedBytes;

    /** No less than the size of the batch's record. */
    static long maxBytes(List<Mutation> batch) {
        long bytes = Frame.BYTES + MAX_NUMBER_BYTES;
        for (int i = 0; i < batch.size(); i++) {
            bytes += batch.get(i).payloadBytes() + MAX_MUTATION_OVERHEAD_BYTES;
        }
        return bytes;
    }

    /** Adds the batch to the file, which has {@link #maxBytes} reserved. Returns the record's size. */
    int write(LogFile file, List<Mutation> batch, Position synced) {
        begin();
        out.writeStopBit((long) batch.size());
        for (int i = 0; i < batch.size(); i++) {
            if (out.writePosition() > DRAIN_AT) {
                drain(file);
            }
            mutation(file, batch.get(i));
        }
        return finish(file, synced);
    }

    /** Ends the file. Returns the seal's size. */
    int seal(LogFile file, Position synced) {
        begin();
        return finish(file, synced);
    }

    private void begin() {
        out.writePosition(Frame.BYTES);
        bodyChecksum.reset();
        streamedBytes = 0;
    }

    private void mutation(LogFile file, Mutation mutation) {
        switch (mutation) {
            case Mutation.Put put -> {
                boolean expires = put.expiresAt() != Mutation.NEVER;
                head(file, expires ? EXPIRING_PUT : PUT, put.table(), put.key());
                array(file, put.value());
                if (expires) {
                    out.writeStopBit(put.expiresAt());
                }
            }
            case Mutation.Delete delete -> head(file, DELETE, delete.table(), delete.key());
            case Mutation.DeleteRange delete -> {
                byte[] end = delete.range().end();
                head(
                        file,
                        end == null ? DELETE_FROM : DELETE_RANGE,
                        delete.table(),
                        delete.range().start());
                if (end != null) {
                    array(file, end);
                }
            }
        }
    }

    private void head(LogFile file, long kind, long table, byte[] key) {
        out.writeStopBit(kind);
        out.writeStopBit(table);
        array(file, key);
    }

    private void array(LogFile file, byte[] array) {
        out.writeStopBit((long) array.length);
        if (array.length <= MAX_COPIED_BYTES) {
            out.write(array, 0, array.length);
        } else {
            drain(file);
            stream(file, array, 0, array.length);
        }
    }

    private void drain(LogFile file) {
        int length = (int) out.writePosition() - Frame.BYTES;
        if (length > 0) {
            stream(file, buffer, Frame.BYTES, length);
            out.writePosition(Frame.BYTES);
        }
    }

    private void stream(LogFile file, byte[] bytes, int offset, int length) {
        bodyChecksum.update(bytes, offset, length);
        file.writePastEnd(Frame.BYTES + streamedBytes, bytes, offset, length);
        streamedBytes += length;
    }

    private int finish(LogFile file, Position synced) {
        if (streamedBytes > 0) {
            drain(file);
        }
        int buffered = (int) out.writePosition();
        bodyChecksum.update(buffer, Frame.BYTES, buffered - Frame.BYTES);
        int length = buffered + streamedBytes;
        frame.write(buffer, file, length, synced, (int) bodyChecksum.getValue());
        file.writePastEnd(0, buffer, 0, buffered);
        file.advanceEnd(length);
        return length;
    }
}
