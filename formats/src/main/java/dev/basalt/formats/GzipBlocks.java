package dev.basalt.formats;

import dev.basalt.core.Tasks;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.zip.GZIPOutputStream;

/** Compresses blocks on all cores, each as a gzip member. Members laid end to end are one valid gzip file. */
final class GzipBlocks extends OutputStream {
    private static final int BLOCK_BYTES = 1 << 20;
    /** Three times as quick as the usual 6, for files about a tenth larger. */
    private static final int LEVEL = 3;

    private static final int BLOCKS_AT_ONCE =
            Math.min(16, 2 * Runtime.getRuntime().availableProcessors());

    private final OutputStream sink;
    private final Deque<CompletableFuture<byte[]>> members = new ArrayDeque<>();
    private final ByteArrayOutputStream block = new ByteArrayOutputStream();
    private boolean closed;

    GzipBlocks(OutputStream sink) {
        this.sink = sink;
    }

    @Override
    public void write(int value) {
        block.write(value);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        if (block.size() >= BLOCK_BYTES) {
            endBlock(BLOCKS_AT_ONCE);
        }
        block.write(bytes, offset, length);
    }

    private void endBlock(int mayWait) throws IOException {
        byte[] plain = block.toByteArray();
        block.reset();
        members.add(CompletableFuture.supplyAsync(() -> member(plain), Tasks.OWN_THREAD));
        while (members.size() > mayWait) {
            sink.write(Tasks.result(members.remove()));
        }
    }

    private static byte[] member(byte[] plain) {
        ByteArrayOutputStream member = new ByteArrayOutputStream(plain.length / 2);
        try (OutputStream gzip = new GZIPOutputStream(member, 64 << 10) {
            {
                def.setLevel(LEVEL);
            }
        }) {
            gzip.write(plain);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return member.toByteArray();
    }

    @Override
    public void close() throws IOException {
        if (!closed) {
            closed = true;
            endBlock(0);
            sink.close();
        }
    }
}
