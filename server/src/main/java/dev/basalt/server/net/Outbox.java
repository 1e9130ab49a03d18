package dev.basalt.server.net;

import dev.basalt.server.resp.ClientMemory;
import dev.basalt.server.resp.Reply;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelFuture;
import io.netty.channel.socket.SocketChannel;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.function.BooleanSupplier;

/** The replies that a socket has been given and has not sent yet. For its event loop. */
final class Outbox {
    /** Room for the short replies to a million writes that are sent before any is read. */
    private static final int FULL_BYTES = 8 << 20;

    private static final int STRANGER_FULL_BYTES = 16 << 10;

    /** A queued write's buffer and promise. */
    private static final int BYTES_PER_WRITE = 256;

    private static final Duration LINGER = Duration.ofSeconds(1);

    private final SocketChannel channel;
    private final ClientMemory budget;
    private final ClientMemory.Share memory;
    private final Runnable onSent;

    Outbox(SocketChannel channel, ClientMemory budget, ClientMemory.Share memory, Runnable onSent) {
        this.channel = channel;
        this.budget = budget;
        this.memory = memory;
        this.onSent = onSent;
    }

    /** While it is, no more commands run. */
    boolean isFull(boolean authenticated) {
        long unsent = memory.bytes();
        return authenticated ? unsent > FULL_BYTES || (unsent > 0 && budget.isScarce()) : unsent > STRANGER_FULL_BYTES;
    }

    void send(Reply reply) {
        if (reply.size() == 0) {
            return;
        }
        ByteBuffer bytes = reply.drain();
        if (!channel.isActive()) {
            return;
        }
        ChannelFuture written = channel.writeAndFlush(Unpooled.wrappedBuffer(bytes));
        if (!written.isDone()) {
            long held = (long) bytes.limit() + BYTES_PER_WRITE;
            memory.add(held);
            var _ = written.addListener(_ -> {
                memory.add(-held);
                // Later, since this may be in the midst of another flush.
                channel.eventLoop().execute(onSent);
            });
        }
    }

    /**
     * Closes once everything is sent. Closing on a peer that still sends makes the system reset the connection and drop
     * the last replies, so such a peer is given a moment to read them.
     */
    void close(BooleanSupplier peerStillSends) {
        var _ = channel.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(sent -> {
            if (sent.isSuccess() && peerStillSends.getAsBoolean()) {
                var _ = channel.shutdownOutput();
                Deadline.close(channel, LINGER);
            } else {
                var _ = channel.close();
            }
        });
    }
}
