package dev.basalt.cli;

import dev.basalt.Basalt;
import dev.basalt.Durability;
import dev.basalt.Options;
import dev.basalt.formats.spi.InputFile;
import dev.basalt.server.Server;
import dev.basalt.server.ServerOptions;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "serve",
        sortOptions = false,
        description = "Serve a store to Redis clients, and create it if there is none.",
        footer = {"", "Example:", "  basalt serve data --port 6380"})
@SuppressWarnings("NullAway.Init") // picocli fills in the arguments.
final class ServeCommand extends StoreCommand {
    private static final String PASSWORD_VARIABLE = "BASALT_PASSWORD";

    @Option(
            names = "--bind",
            paramLabel = "ADDRESS",
            description = "Default: ${DEFAULT-VALUE}. Beyond loopback, a password is needed.")
    InetAddress address = InetAddress.ofLiteral(ServerOptions.DEFAULT_ADDRESS);

    @Option(names = "--port", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}. 0 picks a free one.")
    int port = ServerOptions.DEFAULT_PORT;

    @Option(
            names = "--durability",
            paramLabel = "sync|buffered",
            description = "Whether an acknowledged write survives power loss (the default), or only a crash.")
    Durability durability = Durability.SYNC;

    @Option(
            names = "--password-file",
            paramLabel = "FILE",
            description = "Its first line is the password. Default: the variable " + PASSWORD_VARIABLE + ".")
    @Nullable
    Path passwordFile;

    @ArgGroup(exclusive = false)
    @Nullable
    Tls tls;

    @Option(names = "--metrics-port", paramLabel = "N", description = "Serve /metrics and /health over HTTP.")
    @Nullable
    Integer metricsPort;

    @Option(names = "--max-connections", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
    int maxConnections = ServerOptions.DEFAULT_MAX_CONNECTIONS;

    @Option(names = "--sql-timeout", paramLabel = "SECONDS", description = "Default: ${DEFAULT-VALUE}.")
    int sqlSeconds = ServerOptions.DEFAULT_SQL_SECONDS;

    static final class Tls {
        @Option(names = "--tls-cert", paramLabel = "FILE", required = true, description = "A PEM certificate chain.")
        Path certificate;

        @Option(names = "--tls-key", paramLabel = "FILE", required = true, description = "Its PEM key, in PKCS #8.")
        Path key;
    }

    ServerOptions options() {
        ServerOptions options = ServerOptions.defaults()
                .withAddress(address)
                .withPort(port)
                .withMaxConnections(maxConnections)
                .withSqlTimeout(Duration.ofSeconds(sqlSeconds));
        String password = passwordFile == null ? System.getenv(PASSWORD_VARIABLE) : firstLine(passwordFile);
        options = password == null ? options : options.withPassword(password);
        options = tls == null ? options : options.withTls(tls.certificate, tls.key);
        options = metricsPort == null ? options : options.withMetricsPort(metricsPort);
        options.check();
        return options;
    }

    private static String firstLine(Path file) {
        try {
            return Files.readString(file).lines().findFirst().orElse("");
        } catch (IOException e) {
            throw InputFile.unreadable(file.toString(), e);
        }
    }

    @Override
    void run(Output out) {
        ServerOptions options = options();
        CompletableFuture<Void> signalled = new CompletableFuture<>();
        CompletableFuture<Integer> status = new CompletableFuture<>();
        Thread hook = new Thread(() -> {
            signalled.complete(null);
            // A signal is how a server is meant to end, so the status says how closing went, and not which signal.
            Runtime.getRuntime().halt(status.join());
        });
        try (Basalt db = Basalt.open(directory, Options.defaults().withDurability(durability));
                Server server = Server.start(db, options)) {
            Runtime.getRuntime().addShutdownHook(hook);
            out.note("Listening on " + NetUtil.toSocketAddressString(server.address()));
            server.metricsAddress()
                    .ifPresent(at -> out.note("Metrics at http://" + NetUtil.toSocketAddressString(at) + "/metrics"));
            signalled.join();
        } catch (IOException e) {
            throw new Failure(String.valueOf(e.getMessage()), e);
        } catch (RuntimeException | Error e) {
            if (!signalled.isDone()) {
                throw e;
            }
            out.note("basalt: " + Failure.describe(e));
            status.complete(1);
        } finally {
            status.complete(signalled.isDone() ? 0 : 1);
        }
    }
}
