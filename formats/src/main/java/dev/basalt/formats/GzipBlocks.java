package dev.basalt.formats;

import dev.basalt.core.Tasks;
import dev.basalt.core.io.ByteWriter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.zip.CRC32;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;

/** A gzip stream whose blocks are compressed on all cores. Each ends on a whole byte, so they join as one member. */
final class GzipBlocks extends OutputStream {
    /** The magic number, deflate, no flags, no time, and an unknown system. */
    private static final byte[] HEADER = {0x1F, (byte) 0x8B, 8, 0, 0, 0, 0, 0, 0, -1};

    private static final int BLOCK_BYTES = 1 << 20;
    /** Much quicker than the usual 6, for files a little larger. */
    private static final int LEVEL = 3;

    private static final int BLOCKS_AT_ONCE =
            Math.min(16, 2 * Runtime.getRuntime().availableProcessors());

    private final OutputStream sink;
    private final Deque<CompletableFuture<byte[]>> compressed = new ArrayDeque<>();
    private final CRC32 checksum = new CRC32();
    private final ByteArrayOutputStream block = new ByteArrayOutputStream();
    private long plainBytes;
    private boolean closed;

    GzipBlocks(OutputStream sink) {
        this.sink = sink;
        compressed.add(CompletableFuture.completedFuture(HEADER));
    }

    @Override
    public void write(int value) {
        block.write(value);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        if (block.size() >= BLOCK_BYTES) {
            endBlock(false);
        }
        block.write(bytes, offset, length);
    }

    private void endBlock(boolean last) throws IOException {
        byte[] plain = block.toByteArray();
        block.reset();
        checksum.update(plain);
        plainBytes += plain.length;
        compressed.add(CompletableFuture.supplyAsync(() -> deflate(plain, last), Tasks.OWN_THREAD));
        while (compressed.size() > (last ? 0 : BLOCKS_AT_ONCE)) {
            sink.write(Tasks.result(compressed.remove()));
        }
    }

    private static byte[] deflate(byte[] plain, boolean last) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream(plain.length / 2);
        try (Deflater deflater = new Deflater(LEVEL, true)) {
            DeflaterOutputStream stream = new DeflaterOutputStream(bytes, deflater, 64 << 10, true);
            stream.write(plain);
            if (last) {
                stream.finish();
            } else {
                stream.flush();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    @Override
    public void close() throws IOException {
        if (!closed) {
            closed = true;
            endBlock(true);
            sink.write(new ByteWriter()
                    .fixedInt((int) checksum.getValue())
                    .fixedInt((int) plainBytes)
                    .toArray());
            sink.close();
        }
    }
}
