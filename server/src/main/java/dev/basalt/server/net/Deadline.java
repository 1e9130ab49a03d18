package dev.basalt.server.net;

import io.netty.channel.Channel;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/** Something to do to a channel that is still open after a while. */
final class Deadline {
    private Deadline() {}

    static void close(Channel channel, Duration delay) {
        set(channel, delay, () -> {
            var _ = channel.close();
        });
    }

    static void set(Channel channel, Duration delay, Runnable action) {
        Future<?> timer = channel.eventLoop().schedule(action, delay.toNanos(), TimeUnit.NANOSECONDS);
        var _ = channel.closeFuture().addListener(_ -> timer.cancel(false));
    }
}
