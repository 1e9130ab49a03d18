package dev.basalt.columnar.encoding;

import com.github.luben.zstd.ZstdCompressCtx;
import dev.basalt.core.Cache;
import dev.basalt.core.io.ByteWriter;
import dev.basalt.core.io.MappedFile;
import dev.basalt.scan.ByteStrings;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Long strings, laid end to end and compressed in small frames. Frame {@code k} holds the whole of every string that
 * starts in the {@code k}th stretch of {@code 2^shift} bytes, so a string's offset names its frame with no search.
 *
 * <pre>
 * tag:1  shift:4  dense:4  totalBytes:4  {@link Offsets}  for each frame and once more (rawStart:4  storedStart:4)  frames
 * </pre>
 */
final class ZstdStrings implements StringValues {

    private static final int MIN_SHIFT = 10;
    private static final int MAX_SHIFT = 20;

    private static final int SAMPLE_FRAMES = 16;
    /** A reader that opens more frames than this is passing through, and would only push others out of the cache. */
    private static final int CACHED_FRAMES_PER_READER = 4;

    /** How hard the frames are compressed, which decides whether they are worth caching. */
    enum Effort {
        /** Matches alone. Opening such a frame costs about what finding it in the cache would. */
        LIGHT(-1, 10),
        /** Entropy coding too, whose tables take microseconds to build and need a larger frame to pay. */
        DENSE(3, 11);

        private final int level;
        private final int shift;

        Effort(int level, int shift) {
            this.level = level;
            this.shift = shift;
        }
    }

    private final PageCheck pages;
    private final int shift;
    private final int totalBytes;
    private final Offsets offsets;
    private final MemorySegment starts;
    private final MemorySegment frames;
    /** Null for light frames. */
    private final Cache.@Nullable Slots<byte[]> cached;

    ZstdStrings(Sections in, int rows, PageCheck pages) {
        this.pages = pages;
        shift = in.number(MIN_SHIFT, MAX_SHIFT);
        boolean dense = in.number(0, 1) == 1;
        totalBytes = in.number(0, MAX_BYTES);
        offsets = new Offsets(in, rows);
        int frameCount = (totalBytes >> shift) + 1;
        starts = in.next((frameCount + 1L) * Long.BYTES);
        frames = in.rest();
        cached = dense ? in.context().slots(frameCount) : null;
    }

    static byte[] encode(ByteStrings values, Effort effort) {
        int[] rawStarts = frameStarts(values, effort.shift);
        ByteWriter out = Encoding.ZSTD_FRAMES
                .begin()
                .fixedInt(effort.shift)
                .fixedInt(effort == Effort.DENSE ? 1 : 0)
                .fixedInt(values.offset(values.count()));
        Offsets.write(IntStream.range(0, values.count()).map(values::length).toArray(), out);
        ByteWriter frames = new ByteWriter();
        try (ZstdCompressCtx zstd = compressor(effort)) {
            for (int frame = 0; frame < rawStarts.length; frame++) {
                out.fixedInt(rawStarts[frame]).fixedInt(frames.length());
                if (frame + 1 < rawStarts.length && rawStarts[frame] < rawStarts[frame + 1]) {
                    frames.raw(
                            zstd.compress(Arrays.copyOfRange(values.array(), rawStarts[frame], rawStarts[frame + 1])));
                }
            }
        }
        return out.raw(frames.array(), 0, frames.length()).toArray();
    }

    /** About what {@link #encode} would give, from a few frames spread evenly over the bytes. */
    static long estimateBytes(ByteStrings values, Effort effort) {
        int[] rawStarts = frameStarts(values, effort.shift);
        int total = values.offset(values.count());
        double share = 0;
        try (ZstdCompressCtx zstd = compressor(effort)) {
            for (int sample = 0; sample < SAMPLE_FRAMES; sample++) {
                int at = (int) ((long) total * sample / SAMPLE_FRAMES);
                int frame =
                        Span.start(Span.search(Span.of(0, rawStarts.length), true, k -> rawStarts[k] <= at ? -1 : 1))
                                - 1;
                byte[] raw = Arrays.copyOfRange(values.array(), rawStarts[frame], rawStarts[frame + 1]);
                share += (double) zstd.compress(raw).length / raw.length;
            }
        }
        return (long) (total * share / SAMPLE_FRAMES);
    }

    private static ZstdCompressCtx compressor(Effort effort) {
        return new ZstdCompressCtx().setLevel(effort.level);
    }

    private static int[] frameStarts(ByteStrings values, int shift) {
        int[] starts = new int[(values.offset(values.count()) >> shift) + 2];
        for (int frame = 0, row = 0; frame < starts.length; frame++) {
            while (row < values.count() && values.offset(row) < frame << shift) {
                row++;
            }
            starts[frame] = values.offset(row);
        }
        return starts;
    }

    @Override
    public StringReader reader() {
        return new Reader();
    }

    @Override
    public int bulkBytes() {
        return (int) frames.byteSize();
    }

    private int rawStart(int frame) {
        return starts.get(MappedFile.INT, (long) frame * Long.BYTES);
    }

    private int storedStart(int frame) {
        return starts.get(MappedFile.INT, (long) frame * Long.BYTES + Integer.BYTES);
    }

    private final class Reader extends StringReader {
        private static final byte[] NO_FRAME = {};

        // Reused from frame to frame.
        private byte[] stored = NO_FRAME;
        private byte[] raw = NO_FRAME;

        private byte[] frameBytes = NO_FRAME;
        private int frame = -1;
        private int frameStart;
        private int framesOpened;
        private int start;

        @Override
        public int seek(int row) {
            long span = offsets.span(row, totalBytes);
            start = Span.start(span);
            return Span.end(span) - start;
        }

        /** Opens the current string's frame, and returns the string's offset in it. */
        private int open() {
            int wanted = start >> shift;
            if (wanted != frame) {
                // Forgotten first, since a failure may leave the buffer half overwritten.
                frame = -1;
                byte[] bytes = cached == null ? null : cached.get(wanted);
                if (bytes == null) {
                    bytes = decompress(wanted);
                    if (cached != null && framesOpened++ < CACHED_FRAMES_PER_READER) {
                        cached.put(wanted, bytes, bytes.length);
                        raw = NO_FRAME;
                    }
                }
                frameStart = rawStart(wanted);
                frameBytes = bytes;
                frame = wanted;
            }
            return start - frameStart;
        }

        private byte[] decompress(int number) {
            int rawBytes =
                    rawStart(number + 1) - Objects.checkFromToIndex(rawStart(number), rawStart(number + 1), totalBytes);
            int storedStart = Objects.checkFromToIndex(storedStart(number), storedStart(number + 1), bulkBytes());
            int storedBytes = storedStart(number + 1) - storedStart;
            check(pages, storedStart, storedBytes);
            stored = stored.length < storedBytes ? new byte[storedBytes] : stored;
            raw = raw.length < rawBytes ? new byte[rawBytes] : raw;
            MemorySegment.copy(frames, ValueLayout.JAVA_BYTE, storedStart, stored, 0, storedBytes);
            Decompressors.decompress(stored, storedBytes, raw, rawBytes);
            return raw;
        }

        @Override
        public void copy(int from, byte[] target, int targetOffset, int length) {
            if (length > 0) {
                int at = open();
                System.arraycopy(frameBytes, at + from, target, targetOffset, length);
            }
        }

        @Override
        public int compare(int row, byte[] other, int offset, int length) {
            int own = seek(row);
            int at = own == 0 ? 0 : open();
            return Arrays.compareUnsigned(frameBytes, at, at + own, other, offset, offset + length);
        }
    }
}
