package dev.basalt.server.net;

import dev.basalt.server.command.Client;
import dev.basalt.server.command.Instance;
import dev.basalt.server.command.Lane;
import dev.basalt.server.resp.ClientMemory;
import dev.basalt.server.resp.ErrorReply;
import dev.basalt.server.resp.Request;
import dev.basalt.server.resp.RequestParser;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.channel.socket.SocketChannel;
import io.netty.handler.codec.DecoderException;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Reads one socket's requests, and sends its client to whichever lane the next of them needs. All of it runs on the
 * event loop, but for {@link #runTurn} and {@link #retract}, which a lane calls while the client is away.
 */
final class Connection extends ChannelInboundHandlerAdapter {
    /** With more requests than this waiting for the server, the socket is left unread. */
    private static final int BACKLOG_BYTES = 1 << 20;

    /** About sixteen gets, which take much longer than passing them to another thread. */
    private static final int LONG_RUN_BYTES = 2 << 10;

    /** With more than this waiting for the client to read its replies, it is closed. */
    private static final int STUCK_BACKLOG_BYTES = 1 << 30;

    /** How long a client that goes on sending has to read its last replies. */
    private static final Duration LAST_READ_TIME = Duration.ofSeconds(5);

    final Loop loop;

    private final SocketChannel channel;
    private final Instance instance;
    private final Lanes lanes;
    private final ClientMemory.Account account;
    private final ClientMemory.Share backlog;
    private final RequestParser parser;
    private final Outbox outbox;
    private final Client client;
    private final Queue<Request> arrived = new ArrayDeque<>();

    /** Whether the client is with another thread, or waits for its next turn on this one. */
    private boolean away;

    /** Whether further input is ignored. What came before is still run and answered. */
    private boolean finishing;

    private boolean ignoredInput;
    private boolean ended;
    private @Nullable ErrorReply lastWord;
    private volatile boolean aborted;

    Connection(SocketChannel channel, Instance instance, Loop loop, Lanes lanes) {
        this.channel = channel;
        this.instance = instance;
        this.loop = loop;
        this.lanes = lanes;
        account = instance.memory.open(() -> loop.execute(this::evict));
        backlog = account.newShare();
        parser = new RequestParser(account.newShare());
        outbox = new Outbox(channel, instance.memory, account.newShare(), this::advance);
        client = new Client(instance, account, channel.remoteAddress(), channel.localAddress());
        if (!client.isAuthenticated()) {
            Deadline.set(channel, instance.settings.authTimeout(), this::closeIfStranger);
        }
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        ByteBuf bytes = (ByteBuf) message;
        try {
            while (bytes.isReadable() && !finishing) {
                int length = Math.min(bytes.readableBytes(), loop.input.length);
                bytes.readBytes(loop.input, 0, length);
                parse(ByteBuffer.wrap(loop.input, 0, length));
            }
            if (finishing && !ignoredInput) {
                ignoredInput = true;
                Deadline.set(channel, LAST_READ_TIME, this::abort);
            }
        } finally {
            bytes.release();
        }
    }

    private void parse(ByteBuffer input) {
        try {
            while (!finishing) {
                boolean authenticated = client.isAuthenticated();
                Request request = parser.next(input, authenticated);
                if (request == null) {
                    return;
                }
                backlog.add(request.bytes());
                arrived.add(request);
                if (!authenticated) {
                    // This may be the AUTH that lifts the limits for the next request.
                    advance();
                }
            }
        } catch (ErrorReply refusal) {
            parser.abandon();
            if (refusal.isOutOfMemory() && outbox.isFull(client.isAuthenticated())) {
                evict();
            } else if (refusal.isOutOfMemory()) {
                noteEviction();
            }
            lastWord = refusal;
            finishing = true;
        }
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext context) {
        advance();
    }

    /** Does whatever can be done next. */
    private void advance() {
        try {
            if (!away && !ended) {
                step();
            }
            boolean stuck = outbox.isFull(client.isAuthenticated());
            if (stuck && (!client.isAuthenticated() || backlog.bytes() > STUCK_BACKLOG_BYTES)) {
                evict();
            }
            // A client may send all its requests before it reads any reply. Not reading them would hang it.
            boolean read = finishing || stuck || backlog.bytes() < BACKLOG_BYTES;
            if (read != channel.config().isAutoRead()) {
                channel.config().setAutoRead(read);
            }
        } catch (RuntimeException | Error e) {
            abort(e);
        }
    }

    private void step() {
        for (Request request = arrived.poll(); request != null; request = arrived.poll()) {
            client.enqueue(request);
        }
        Lane lane = nextLane();
        if (lane == Lane.ANY
                && backlog.bytes() >= LONG_RUN_BYTES
                && client.isAuthenticated()
                && loop.offerToHelper(this)) {
            away = true;
            return;
        } else if (lane == Lane.ANY) {
            runTurn(lane);
            collect();
            lane = nextLane();
        }
        if (lane != null) {
            away = true;
            switch (lane) {
                case ANY -> loop.execute(this::resume);
                case WRITER -> loop.sendToWriter(this);
                default -> lanes.run(lane, this);
            }
        } else if (aborted || (finishing && client.nextLane() == null)) {
            end();
        }
    }

    private @Nullable Lane nextLane() {
        return aborted || outbox.isFull(client.isAuthenticated()) ? null : client.nextLane();
    }

    /** Returns the sequence that must be published before the replies are sent. */
    long runTurn(Lane lane) {
        try {
            return aborted ? 0 : client.run(lane);
        } catch (RuntimeException | Error e) {
            abort(e);
            return 0;
        }
    }

    void retract(Throwable failure) {
        try {
            client.retract(failure);
        } catch (RuntimeException | Error e) {
            abort(e);
        }
    }

    /** The client is back. */
    void resume() {
        try {
            collect();
        } catch (RuntimeException | Error e) {
            abort(e);
        }
        away = false;
        advance();
    }

    private void collect() {
        backlog.add(-client.takeFinishedBytes());
        finishing |= client.hasQuit();
        if (!aborted) {
            outbox.send(client.reply());
        }
    }

    /** Answers what has been read, and then closes. */
    void finish() {
        finishing = true;
        advance();
    }

    private void end() {
        ended = true;
        client.close();
        if (lastWord != null && !aborted && !client.hasQuit()) {
            client.reply().error(lastWord.text());
            outbox.send(client.reply());
        }
        var _ = channel.closeFuture().addListener(_ -> account.close());
        outbox.close(() -> ignoredInput && !channel.isInputShutdown());
    }

    private void closeIfStranger() {
        if (!client.isAuthenticated()) {
            abort();
        }
    }

    private void evict() {
        if (!aborted) {
            noteEviction();
            abort();
        }
    }

    private void noteEviction() {
        instance.evictedClients.increment();
        instance.settings
                .warnings()
                .accept("Closing the client at " + channel.remoteAddress()
                        + ", whose requests and unread replies take too much memory");
    }

    private void abort(Throwable cause) {
        if (cause instanceof ErrorReply) {
            evict();
            return;
        }
        Instance.LOG.log(Level.ERROR, "Closing the client at " + channel.remoteAddress(), cause);
        abort();
    }

    /** Closes at once, and runs nothing more. Any thread may call this. */
    void abort() {
        aborted = true;
        client.cancelQuery();
        var _ = channel.close();
        loop.execute(this::finish);
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof ChannelInputShutdownEvent) {
            if (ended) {
                outbox.close(() -> false);
            }
            finish();
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {

        // As in Redis, a client may send writes and leave without waiting for the replies. A query is of no more use.
        client.cancelQuery();
        finish();
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        if (cause instanceof IOException || cause instanceof DecoderException) {
            // The client has gone, or does not speak TLS.
            var _ = channel.close();
        } else {
            abort(cause);
        }
    }
}
