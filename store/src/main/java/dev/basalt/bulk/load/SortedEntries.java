package dev.basalt.bulk.load;

import dev.basalt.core.EntryCursor;
import dev.basalt.core.Keys;
import dev.basalt.core.Mutation;
import dev.basalt.core.io.MappedFile;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/** Merges the runs that {@link SortChunk}s wrote. Of entries with one key, it gives the last. */
public final class SortedEntries extends EntryCursor {
    /** Sees the entries go by, with their numbers, and throws to refuse one. Keys are lent. */
    public interface Watcher {
        /** Two entries have one key. */
        void repeated(byte[] key, int keyLength, long earlier, long later);

        /** An entry is about to be given. */
        default void kept(byte[] key, int keyLength, long number) {}
    }

    private final MemorySegment file;
    private final Watcher watcher;
    private final PriorityQueue<Run> waiting = new PriorityQueue<>();
    /** The run that stands on the least entry. It stays out of the queue, as it often has the next too. */
    private @Nullable Run least;

    private long valueAt;

    SortedEntries(MemorySegment file, List<Long> runEnds, Watcher watcher) {
        this.file = file;
        this.watcher = watcher;
        long start = 0;
        for (long end : runEnds) {
            Run run = new Run(start, end);
            if (run.next()) {
                waiting.add(run);
            }
            start = end;
        }
        least = waiting.poll();
    }

    @Override
    public boolean next() {
        if (least == null) {
            return false;
        }
        long number = take(least);
        while (least != null && Arrays.equals(key, 0, keyLength, least.key, 0, least.keyLength)) {
            watcher.repeated(key, keyLength, number, least.number);
            number = take(least);
        }
        watcher.kept(key, keyLength, number);
        return true;
    }

    /** Stands on a run's entry, moves the run on, and returns the entry's number. */
    private long take(Run run) {
        byte[] unused = key;
        key = run.key;
        run.key = unused;
        keyLength = run.keyLength;
        valueLength = run.valueLength;
        valueAt = run.position - run.valueLength;
        expiresAt = run.expiresAt;
        long number = run.number;
        if (!run.next()) {
            least = waiting.poll();
        } else if (!waiting.isEmpty() && waiting.element().compareTo(run) < 0) {
            least = waiting.poll();
            waiting.add(run);
        }
        return number;
    }

    @Override
    public boolean skipTo(byte[] boundary) {
        boolean more = next();
        while (more && Keys.compare(key, keyLength, boundary, boundary.length) < 0) {
            more = next();
        }
        return more;
    }

    @Override
    public void readValue(int from, byte[] target, int targetOffset, int length) {
        MemorySegment.copy(file, ValueLayout.JAVA_BYTE, valueAt + from, target, targetOffset, length);
    }

    private final class Run implements Comparable<Run> {
        private final long end;
        private long position;
        private byte[] key = {};
        private int keyLength;
        private long head;
        private int valueLength;
        private long number;
        private long expiresAt;

        Run(long start, long end) {
            this.position = start;
            this.end = end;
        }

        boolean next() {
            if (position == end) {
                return false;
            }
            long lengths = file.get(MappedFile.LONG, position);
            keyLength = (int) lengths & ~SortChunk.EXPIRES;
            valueLength = (int) (lengths >>> Integer.SIZE);
            number = file.get(MappedFile.LONG, position + Long.BYTES);
            position += SortChunk.HEADER_BYTES;
            expiresAt = Mutation.NEVER;
            if (((int) lengths & SortChunk.EXPIRES) != 0) {
                expiresAt = file.get(MappedFile.LONG, position);
                position += Long.BYTES;
            }
            key = key.length < keyLength ? new byte[2 * keyLength] : key;
            MemorySegment.copy(file, ValueLayout.JAVA_BYTE, position, key, 0, keyLength);
            head = Keys.head(key, 0, keyLength);
            position += keyLength + valueLength;
            return true;
        }

        @Override
        public int compareTo(Run other) {
            int order = head != other.head
                    ? Long.compareUnsigned(head, other.head)
                    : Keys.compare(key, keyLength, other.key, other.keyLength);
            return order != 0 ? order : Long.compare(number, other.number);
        }
    }
}
