package dev.basalt.server.net;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import dev.basalt.server.command.Instance;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.ChannelGroupFuture;
import io.netty.channel.group.DefaultChannelGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.ssl.SslContext;
import io.netty.util.NetUtil;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.netty.util.concurrent.EventExecutor;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Owns the listening sockets and every thread, admits connections, and drains them at the end. */
public final class Listener implements AutoCloseable {
    /** The other half of the cores is left for their helpers, the writer, flushes and compaction. */
    private static final int LOOPS = Math.clamp(Runtime.getRuntime().availableProcessors() / 2, 1, 16);

    private static final Duration DRAIN_TIME = Duration.ofSeconds(5);
    private static final Duration LANE_TIME = Duration.ofSeconds(1);
    private static final byte[] TOO_MANY = "-ERR max number of clients reached\r\n".getBytes(US_ASCII);

    private final Instance instance;
    private final EventLoopGroup group =
            new MultiThreadIoEventLoopGroup(LOOPS, new DefaultThreadFactory("basalt-loop"), NioIoHandler.newFactory());
    private final Map<EventExecutor, Loop> loops = new HashMap<>();
    private final Lanes lanes;
    private final List<Channel> listening = new ArrayList<>();
    private final ChannelGroup clients = new DefaultChannelGroup(group.next());
    private final Semaphore places;
    private volatile boolean closing;

    public Listener(Instance instance) {
        this.instance = instance;
        lanes = new Lanes(instance, LOOPS);
        places = new Semaphore(instance.settings.maxConnections());
        group.forEach(thread -> loops.put(thread, new Loop(thread, lanes.writer, lanes.helpers)));
    }

    /** Returns the address, with the port that was chosen if it was 0. */
    public InetSocketAddress serveClients(@Nullable SslContext tls) throws IOException {
        return listen(instance.settings.address(), channel -> admit(channel, tls));
    }

    public InetSocketAddress serveMetrics(InetSocketAddress address) throws IOException {
        return listen(address, new MetricsEndpoint(instance)::admit);
    }

    private InetSocketAddress listen(InetSocketAddress address, Consumer<SocketChannel> admit) throws IOException {
        ChannelFuture bound = new ServerBootstrap()
                .group(group)
                .channel(NioServerSocketChannel.class)
                .childOption(ChannelOption.SO_KEEPALIVE, true)
                .childOption(ChannelOption.ALLOW_HALF_CLOSURE, true)
                .childHandler(new ChannelInitializer<SocketChannel>() {
                    @Override
                    protected void initChannel(SocketChannel channel) {
                        admit.accept(channel);
                    }
                })
                .bind(address)
                .awaitUninterruptibly();
        if (!bound.isSuccess()) {
            throw new IOException(
                    "cannot listen on " + NetUtil.toSocketAddressString(address) + ": "
                            + bound.cause().getMessage(),
                    bound.cause());
        }
        listening.add(bound.channel());
        return (InetSocketAddress) bound.channel().localAddress();
    }

    private void admit(SocketChannel channel, @Nullable SslContext tls) {
        if (!places.tryAcquire()) {
            instance.rejectedConnections.increment();
            // A handshake for each refusal would be work without a bound.
            var _ = channel.writeAndFlush(tls == null ? Unpooled.wrappedBuffer(TOO_MANY) : Unpooled.EMPTY_BUFFER)
                    .addListener(ChannelFutureListener.CLOSE);
            return;
        }
        var _ = channel.closeFuture().addListener(_ -> places.release());
        if (tls != null) {
            channel.pipeline().addLast(tls.newHandler(channel.alloc()));
        }
        Connection connection =
                new Connection(channel, instance, requireNonNull(loops.get(channel.eventLoop())), lanes);
        channel.pipeline().addLast(connection);
        clients.add(channel);
        if (closing) {
            connection.abort();
        }
    }

    /** Stops listening, answers the requests that have been read, and closes those that are not done in time. */
    @Override
    public void close() {
        closing = true;
        listening.forEach(channel -> channel.close().awaitUninterruptibly());
        ChannelGroupFuture drained = clients.newCloseFuture();
        forEachConnection(Connection::finish);
        if (!drained.awaitUninterruptibly(DRAIN_TIME.toMillis())) {
            forEachConnection(Connection::abort);
            drained.awaitUninterruptibly(LANE_TIME.toMillis());
        }
        group.shutdownGracefully(0, 0, TimeUnit.SECONDS).awaitUninterruptibly();
        lanes.stop(LANE_TIME);
    }

    private void forEachConnection(Consumer<Connection> action) {
        for (Channel channel : clients) {
            Connection connection = channel.pipeline().get(Connection.class);
            if (connection != null) {
                connection.loop.execute(() -> action.accept(connection));
            }
        }
    }
}
