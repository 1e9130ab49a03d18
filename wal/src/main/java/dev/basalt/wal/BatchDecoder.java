package dev.basalt.wal;

import dev.basalt.core.Mutation;
import dev.basalt.model.CorruptionException;
import dev.basalt.model.KeyRange;
import java.util.ArrayList;
import java.util.List;
import net.openhft.chronicle.bytes.Bytes;
import net.openhft.chronicle.core.io.IORuntimeException;

/** Decodes the bodies that {@link RecordWriter} lays out, straight from the window that checked them. */
final class BatchDecoder {
    private final Bytes<byte[]> in;
    private int recordOffset;
    private int offset;
    private int end;

    BatchDecoder(FileWindow window) {
        this.in = ChronicleBuffers.over(window.array());
    }

    /** The batch of the record that {@code log} has just found at {@code at}. */
    List<Mutation> decode(LogReader log, int at) {
        recordOffset = at;
        offset = at + Frame.BYTES;
        end = at + log.frame().length();
        List<Mutation> batch = new ArrayList<>();
        for (int left = length(log); left > 0; left--) {
            batch.add(mutation(log));
        }
        if (offset != end) {
            throw malformed(log);
        }
        return batch;
    }

    private Mutation mutation(LogReader log) {
        int kind = smallNumber(log);
        int table = smallNumber(log);
        byte[] key = array(log);
        return switch (kind) {
            case RecordWriter.PUT -> new Mutation.Put(table, key, array(log), Mutation.NEVER);
            case RecordWriter.EXPIRING_PUT -> new Mutation.Put(table, key, array(log), number(log));
            case RecordWriter.DELETE -> new Mutation.Delete(table, key);
            case RecordWriter.DELETE_RANGE -> new Mutation.DeleteRange(table, KeyRange.between(key, array(log)));
            case RecordWriter.DELETE_FROM -> new Mutation.DeleteRange(table, KeyRange.from(key));
            default -> throw malformed(log);
        };
    }

    private byte[] array(LogReader log) {
        byte[] array = new byte[length(log)];
        if (array.length > FileWindow.BYTES) {
            log.read(offset, array);
        } else if (array.length > 0) {
            view(log, array.length).read(array);
        }
        offset += array.length;
        return array;
    }

    /** A count of things that each take at least a byte of what remains. */
    private int length(LogReader log) {
        int length = smallNumber(log);
        if (length < 0 || length > end - offset) {
            throw malformed(log);
        }
        return length;
    }

    private int smallNumber(LogReader log) {
        long number = number(log);
        if (number != (int) number) {
            throw malformed(log);
        }
        return (int) number;
    }

    private long number(LogReader log) {
        int available = Math.min(RecordWriter.MAX_NUMBER_BYTES, end - offset);
        Bytes<byte[]> bytes = view(log, available);
        // Chronicle makes up a value at the end of its input, so the number's last byte is looked for first.
        for (int i = 0; i < available; i++) {
            if (bytes.readByte(bytes.readPosition() + i) >= 0) {
                offset += i + 1;
                try {
                    return bytes.readStopBit();
                } catch (IORuntimeException tooLarge) {
                    throw malformed(log);
                }
            }
        }
        throw malformed(log);
    }

    private Bytes<byte[]> view(LogReader log, int length) {
        return in.readPositionRemaining(log.hold(offset, length), length);
    }

    private CorruptionException malformed(LogReader log) {
        return log.damage(recordOffset, "a record matches its checksum but is not a batch");
    }
}
