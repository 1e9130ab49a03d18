package dev.basalt.server;

import static java.util.Objects.requireNonNull;

import dev.basalt.server.command.Instance;
import dev.basalt.server.command.Password;
import dev.basalt.server.command.Settings;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** How a server listens. Immutable: each {@code with} method returns a copy. */
public final class ServerOptions {
    public static final String DEFAULT_ADDRESS = "127.0.0.1";
    public static final int DEFAULT_PORT = 6379;
    public static final int DEFAULT_MAX_CONNECTIONS = 10_000;
    public static final int DEFAULT_SQL_SECONDS = 30;

    private static final int MAX_PASSWORD_CHARACTERS = 4096;
    private static final Duration AUTH_TIMEOUT = Duration.ofSeconds(30);
    private static final int SQL_ROWS = 100_000;

    /** Two PEM files. */
    record Tls(Path certificateChain, Path privateKey) {}

    private InetAddress address = InetAddress.ofLiteral(DEFAULT_ADDRESS);
    private int port = DEFAULT_PORT;
    private @Nullable Password password;
    private @Nullable Tls tls;
    private @Nullable Integer metricsPort;
    private int maxConnections = DEFAULT_MAX_CONNECTIONS;
    private Duration sqlTimeout = Duration.ofSeconds(DEFAULT_SQL_SECONDS);

    private ServerOptions() {}

    public static ServerOptions defaults() {
        return new ServerOptions();
    }

    /** The default is 127.0.0.1. Any address beyond loopback needs a password. */
    public ServerOptions withAddress(InetAddress address) {
        return with(copy -> copy.address = requireNonNull(address));
    }

    /** The default is 6379. With 0 the system picks a free one, which {@link Server#address} tells. */
    public ServerOptions withPort(int port) {
        return with(copy -> copy.port = checkedPort(port));
    }

    public ServerOptions withPassword(String password) {
        require(
                !password.isEmpty() && password.length() <= MAX_PASSWORD_CHARACTERS,
                "a password must have from 1 to 4,096 characters");
        return with(copy -> copy.password = new Password(password));
    }

    /** Accepts only TLS. Both files are PEM, and the key is unencrypted PKCS #8. */
    public ServerOptions withTls(Path certificateChain, Path privateKey) {
        return with(copy -> copy.tls = new Tls(requireNonNull(certificateChain), requireNonNull(privateKey)));
    }

    /** Serves {@code /metrics} and {@code /health} over HTTP, at the same address. */
    public ServerOptions withMetricsPort(int port) {
        return with(copy -> copy.metricsPort = checkedPort(port));
    }

    /** The default is 10,000. */
    public ServerOptions withMaxConnections(int count) {
        require(count > 0, "the limit on connections must be positive, not " + count);
        return with(copy -> copy.maxConnections = count);
    }

    /** The default is 30 seconds. */
    public ServerOptions withSqlTimeout(Duration timeout) {
        require(
                timeout.isPositive() && timeout.toDays() <= 365,
                "the SQL time-out must be positive, and at most a year");
        return with(copy -> copy.sqlTimeout = timeout);
    }

    /**
     * Refuses options that would open the store to the network. {@link Server#start} does this too.
     *
     * @throws IllegalArgumentException if the address is beyond loopback and there is no password
     */
    public void check() {
        require(
                address.isLoopbackAddress() || password != null,
                "refusing to listen on " + address.getHostAddress()
                        + " without a password: set one, or listen on loopback");
    }

    Settings settings() {
        check();
        return new Settings(
                new InetSocketAddress(address, port),
                password,
                maxConnections,
                Runtime.getRuntime().maxMemory() / 3,
                AUTH_TIMEOUT,
                sqlTimeout,
                SQL_ROWS,
                message -> Instance.LOG.log(System.Logger.Level.WARNING, message));
    }

    @Nullable
    Tls tls() {
        return tls;
    }

    @Nullable
    InetSocketAddress metricsAddress() {
        return metricsPort == null ? null : new InetSocketAddress(address, metricsPort);
    }

    private ServerOptions with(Consumer<ServerOptions> change) {
        ServerOptions copy = new ServerOptions();
        copy.address = address;
        copy.port = port;
        copy.password = password;
        copy.tls = tls;
        copy.metricsPort = metricsPort;
        copy.maxConnections = maxConnections;
        copy.sqlTimeout = sqlTimeout;
        change.accept(copy);
        return copy;
    }

    private static int checkedPort(int port) {
        require(port >= 0 && port <= 0xFFFF, "a port must be from 0 to 65535, not " + port);
        return port;
    }

    private static void require(boolean holds, String message) {
        if (!holds) {
            throw new IllegalArgumentException(message);
        }
    }
}
