package dev.basalt.server;

import dev.basalt.Basalt;
import dev.basalt.server.command.Instance;
import dev.basalt.server.command.Settings;
import dev.basalt.server.keyspace.Keyspace;
import dev.basalt.server.net.Listener;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Serves an open store over the Redis protocol. The store stays the caller's, who may go on using it, and who closes it
 * after the server.
 *
 * {@snippet :
 * try (Basalt db = Basalt.open(dir);
 *         Server server = Server.start(db, ServerOptions.defaults())) {
 *     awaitShutdown();
 * }
 * }
 */
public final class Server implements AutoCloseable {
    private final Listener listener;
    private final InetSocketAddress address;
    private final @Nullable InetSocketAddress metricsAddress;
    private boolean closed;

    Server(Basalt store, ServerOptions options, Settings settings) throws IOException {
        ServerOptions.Tls files = options.tls();
        SslContext tls = files == null ? null : readTls(files);
        Keyspace.prepare(store);
        listener = new Listener(new Instance(store, settings));
        try {
            InetSocketAddress metrics = options.metricsAddress();
            metricsAddress = metrics == null ? null : listener.serveMetrics(metrics);
            address = listener.serveClients(tls);
        } catch (IOException | RuntimeException e) {
            listener.close();
            throw e;
        }
    }

    /**
     * Returns once the server listens.
     *
     * @throws IOException if a port cannot be had, or the certificate or key cannot be used
     * @throws IllegalArgumentException if the address is beyond loopback and there is no password
     */
    public static Server start(Basalt store, ServerOptions options) throws IOException {
        return new Server(store, options, options.settings());
    }

    private static SslContext readTls(ServerOptions.Tls files) throws IOException {
        try {
            return SslContextBuilder.forServer(
                            files.certificateChain().toFile(),
                            files.privateKey().toFile())
                    .build();
        } catch (IllegalArgumentException e) {
            throw new IOException(
                    "TLS needs a PEM certificate and an unencrypted PKCS #8 key (BEGIN PRIVATE KEY). " + e.getMessage(),
                    e);
        }
    }

    public InetSocketAddress address() {
        return address;
    }

    public Optional<InetSocketAddress> metricsAddress() {
        return Optional.ofNullable(metricsAddress);
    }

    /** Stops listening, answers the requests that have been read, and closes all connections, within a few seconds. */
    @Override
    public synchronized void close() {
        if (!closed) {
            closed = true;
            listener.close();
        }
    }
}
