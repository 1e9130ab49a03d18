package dev.basalt.columnar.encoding;

import com.github.luben.zstd.ZstdDecompressCtx;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/** Lends zstd contexts, since making one costs more than opening a small frame. A few are kept, by no thread. */
final class Decompressors {
    private static final AtomicReferenceArray<@Nullable ZstdDecompressCtx> IDLE =
            new AtomicReferenceArray<>(2 * Runtime.getRuntime().availableProcessors());

    private Decompressors() {}

    static void decompress(byte[] frame, int frameBytes, byte[] raw, int rawBytes) {
        int slot = (int) (Thread.currentThread().threadId() % IDLE.length());
        ZstdDecompressCtx idle = IDLE.getAndSet(slot, null);
        ZstdDecompressCtx zstd = idle != null ? idle : new ZstdDecompressCtx();
        try {
            int length = zstd.decompressByteArray(raw, 0, rawBytes, frame, 0, frameBytes);
            Sections.require(length == rawBytes, "a frame of the recorded length");

        } finally {
            if (!IDLE.compareAndSet(slot, null, zstd)) {
                zstd.close();
            }
        }
    }
}
