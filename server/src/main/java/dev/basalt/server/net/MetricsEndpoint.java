package dev.basalt.server.net;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.basalt.model.BasaltException;
import dev.basalt.server.command.Instance;
import dev.basalt.server.command.Metrics;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.socket.SocketChannel;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.time.Duration;
import java.util.concurrent.Semaphore;

/** {@code /metrics} and {@code /health} over HTTP, one request a connection. They have no password, and tell no data. */
final class MetricsEndpoint {
    private static final int MAX_CONNECTIONS = 64;
    private static final Duration LIFETIME = Duration.ofSeconds(10);

    private final Instance instance;
    private final Semaphore places = new Semaphore(MAX_CONNECTIONS);

    MetricsEndpoint(Instance instance) {
        this.instance = instance;
    }

    void admit(SocketChannel channel) {
        if (!places.tryAcquire()) {
            var _ = channel.close();
            return;
        }
        Deadline.close(channel, LIFETIME);
        var _ = channel.closeFuture().addListener(_ -> places.release());
        channel.pipeline().addLast(new HttpServerCodec(), new Exchange());
    }

    private FullHttpResponse answer(HttpRequest request) {
        if (request.decoderResult().isFailure()) {
            return response(HttpResponseStatus.BAD_REQUEST);
        } else if (!request.method().equals(HttpMethod.GET) && !request.method().equals(HttpMethod.HEAD)) {
            return response(HttpResponseStatus.METHOD_NOT_ALLOWED);
        }
        try {
            return switch (new QueryStringDecoder(request.uri()).rawPath()) {
                case "/metrics" -> response(HttpResponseStatus.OK, Metrics.of(instance));
                case "/health" ->
                    response(
                            instance.store.stats().failure().isEmpty()
                                    ? HttpResponseStatus.OK
                                    : HttpResponseStatus.SERVICE_UNAVAILABLE);
                default -> response(HttpResponseStatus.NOT_FOUND);
            };
        } catch (BasaltException closed) {
            return response(HttpResponseStatus.SERVICE_UNAVAILABLE);
        }
    }

    private static FullHttpResponse response(HttpResponseStatus status) {
        return response(status, status.reasonPhrase() + "\n");
    }

    private static FullHttpResponse response(HttpResponseStatus status, String body) {
        FullHttpResponse response =
                new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, status, Unpooled.wrappedBuffer(body.getBytes(UTF_8)));
        response.headers()
                .set(HttpHeaderNames.CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")
                .setInt(HttpHeaderNames.CONTENT_LENGTH, response.content().readableBytes())
                .set(HttpHeaderNames.CONNECTION, HttpHeaderValues.CLOSE);
        return response;
    }

    private final class Exchange extends SimpleChannelInboundHandler<Object> {
        private boolean asked;

        @Override
        protected void channelRead0(ChannelHandlerContext context, Object message) {
            if (message instanceof HttpRequest request && !asked) {
                asked = true;
                // Not on a lane, where it would wait behind the very work that it reports on.
                Thread.startVirtualThread(() -> {
                    var _ = context.writeAndFlush(answer(request)).addListener(ChannelFutureListener.CLOSE);
                });
            }
        }

        @Override
        public void userEventTriggered(ChannelHandlerContext context, Object event) {
            // The only events are those of the peer's end of input.
            if (!asked) {
                var _ = context.close();
            }
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            var _ = context.close();
        }
    }
}
