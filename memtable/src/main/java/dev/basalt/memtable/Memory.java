package dev.basalt.memtable;

import dev.basalt.model.ClosedException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Append-only memory in chunks. An address is a chunk's number in its high half and an offset in its low half, and is
 * positive. Only the writer allocates and writes; a reader uses only addresses that the writer has published.
 *
 * <p>The heap form uses plain arrays, not heap segments, so that each segment access here sees one kind of segment.
 */
abstract sealed class Memory {
    private static final int MAX_CHUNK_BYTES = 1 << 20;
    /** Anything larger is allocated alone, which bounds the space left unused at the end of a chunk. */
    private static final int MAX_SHARED_BYTES = MAX_CHUNK_BYTES / 8;

    private int nextChunkBytes;
    private int lastChunk;
    private long free;
    private int freeBytes;

    private Memory(int firstChunkBytes) {
        nextChunkBytes = firstChunkBytes;
    }

    static Memory offHeap() {
        return new OffHeap();
    }

    static Memory onHeap() {
        return new OnHeap();
    }

    final long allocate(int bytes) {
        if (bytes > freeBytes) {
            if (bytes > Math.min(nextChunkBytes, MAX_SHARED_BYTES)) {
                return newChunk(bytes);
            }
            int chunkBytes = nextChunkBytes;
            free = newChunk(chunkBytes);
            freeBytes = chunkBytes;
        }
        long address = free;
        free += bytes;
        freeBytes -= bytes;
        return address;
    }

    private long newChunk(int bytes) {
        addChunk(lastChunk + 1, bytes);
        nextChunkBytes = Math.min(2 * nextChunkBytes, MAX_CHUNK_BYTES);
        return (long) ++lastChunk << Integer.SIZE;
    }

    private static <T> T[] withChunk(T[] chunks, int number, T chunk) {
        T[] roomy = number < chunks.length ? chunks : Arrays.copyOf(chunks, 4 * number);
        roomy[number] = chunk;
        return roomy;
    }

    private static int chunk(long address) {
        return (int) (address >>> Integer.SIZE);
    }

    private static int offset(long address) {
        return (int) address;
    }

    abstract void addChunk(int number, int bytes);

    /** Little-endian, at any alignment. */
    abstract long getLong(long address);

    abstract void putLong(long address, long value);

    abstract void read(long address, byte[] target, int targetOffset, int length);

    abstract void write(long address, byte[] source);

    abstract void checkOpen();

    abstract void close();

    private static final class OffHeap extends Memory {
        private static final ValueLayout.OfLong LONG =
                ValueLayout.JAVA_LONG_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);

        private final Arena arena = Arena.ofShared();
        private final AtomicBoolean closed = new AtomicBoolean();
        private volatile MemorySegment[] chunks = {};

        OffHeap() {
            super(4 << 10);
        }

        @Override
        void addChunk(int number, int bytes) {
            chunks = withChunk(chunks, number, arena.allocate(bytes));
        }

        @Override
        long getLong(long address) {
            return chunks[chunk(address)].get(LONG, offset(address));
        }

        @Override
        void putLong(long address, long value) {
            chunks[chunk(address)].set(LONG, offset(address), value);
        }

        @Override
        void read(long address, byte[] target, int targetOffset, int length) {
            MemorySegment.copy(
                    chunks[chunk(address)], ValueLayout.JAVA_BYTE, offset(address), target, targetOffset, length);
        }

        @Override
        void write(long address, byte[] source) {
            MemorySegment.copy(
                    source, 0, chunks[chunk(address)], ValueLayout.JAVA_BYTE, offset(address), source.length);
        }

        @Override
        void checkOpen() {
            if (closed.get()) {
                throw new ClosedException("the memtable");
            }
        }

        @Override
        void close() {
            if (!closed.getAndSet(true)) {
                arena.close();
            }
        }
    }

    private static final class OnHeap extends Memory {
        private static final VarHandle LONG =
                MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

        private volatile byte[][] chunks = {};

        OnHeap() {
            super(256);
        }

        @Override
        void addChunk(int number, int bytes) {
            chunks = withChunk(chunks, number, new byte[bytes]);
        }

        @Override
        long getLong(long address) {
            return (long) LONG.get(chunks[chunk(address)], offset(address));
        }

        @Override
        void putLong(long address, long value) {
            LONG.set(chunks[chunk(address)], offset(address), value);
        }

        @Override
        void read(long address, byte[] target, int targetOffset, int length) {
            System.arraycopy(chunks[chunk(address)], offset(address), target, targetOffset, length);
        }

        @Override
        void write(long address, byte[] source) {
            System.arraycopy(source, 0, chunks[chunk(address)], offset(address), source.length);
        }

        @Override
        void checkOpen() {}

        @Override
        void close() {}
    }
}
