package dev.basalt.cli;

import com.google.common.util.concurrent.Uninterruptibles;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A line on a terminal that is redrawn while work goes on, and erased after it. Quick work shows none. */
final class ProgressLine implements AutoCloseable {
    private static final long INTERVAL_MILLIS = 200;
    private static final int BAR_CELLS = 30;

    private final CountDownLatch done = new CountDownLatch(1);
    private final Thread painter;

    private ProgressLine(Output out, Supplier<String> text) {
        painter = Thread.ofPlatform().daemon().start(() -> {
            while (!Uninterruptibles.awaitUninterruptibly(done, INTERVAL_MILLIS, TimeUnit.MILLISECONDS)) {
                out.status(text.get());
            }
            out.status("");
        });
    }

    /** Null if standard error is no terminal. */
    static @Nullable ProgressLine start(Output out, Supplier<String> text) {
        return out.showsProgress() ? new ProgressLine(out, text) : null;
    }

    static String bar(double share) {
        int percent = Math.clamp((long) (100 * share), 0, 100);
        int filled = percent * BAR_CELLS / 100;
        return "[" + "#".repeat(filled) + ".".repeat(BAR_CELLS - filled) + "] " + percent + "%";
    }

    @Override
    public void close() {
        done.countDown();
        Uninterruptibles.joinUninterruptibly(painter);
    }
}
