package dev.basalt.bench.side;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.basalt.Basalt;
import dev.basalt.Durability;
import dev.basalt.Options;
import dev.basalt.server.Server;
import dev.basalt.server.ServerOptions;
import java.io.BufferedReader;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;

/** A server of the Redis protocol, on a free port of loopback. Basalt's runs in this JVM. */
public record RespServer(int port, ProcessHandle process, Runnable stop) implements AutoCloseable {
    private static final Duration QUIET_WINDOW = Duration.ofMillis(200);
    private static final Duration QUIET_CPU = Duration.ofMillis(20);

    public static RespServer start(Side side, Path directory, boolean synced) throws IOException {
        return switch (side) {
            case BASALT -> basalt(directory, synced ? Durability.SYNC : Durability.BUFFERED);
            case VALKEY ->
                peer(
                        Program.VALKEY_SERVER,
                        directory,
                        "--appendonly yes --appendfsync " + (synced ? "always" : "everysec") + " --save ");
            case KVROCKS ->
                peer(
                        Program.KVROCKS,
                        directory,
                        "--log-dir stdout --rocksdb.write_options.sync " + (synced ? "yes" : "no"));
            default -> throw new IllegalArgumentException(side.title() + " is no server");
        };
    }

    private static RespServer basalt(Path directory, Durability durability) throws IOException {
        Basalt db = Basalt.open(directory, Options.defaults().withDurability(durability));
        Server server = Server.start(db, ServerOptions.defaults().withPort(0));
        return new RespServer(server.address().getPort(), ProcessHandle.current(), () -> {
            server.close();
            db.close();
        });
    }

    private static RespServer peer(Program program, Path directory, String settings) throws IOException {
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        Process process = program.with(
                        "--bind 127.0.0.1 --port " + port + " " + settings,
                        "--dir",
                        directory.toAbsolutePath().toString())
                .start();
        BufferedReader log = process.inputReader(ISO_8859_1);
        if (log.lines().noneMatch(line -> line.contains("Ready to accept connections"))) {
            throw new IOException(program + " did not start");
        }
        Thread.ofPlatform().daemon().start(() -> log.lines().forEach(_ -> {}));
        return new RespServer(port, process.toHandle(), () -> {
            process.toHandle().destroy();
            process.onExit().join();
        });
    }

    /** Waits until the server has stopped using the processor, so that no phase pays for the one before it. */
    public void settle() throws InterruptedException {
        Duration before;
        do {
            before = cpuTime();
            Thread.sleep(QUIET_WINDOW);
        } while (cpuTime().minus(before).abs().compareTo(QUIET_CPU) > 0);
    }

    private Duration cpuTime() {
        return Stream.concat(Stream.of(process), process.descendants())
                .flatMap(each -> each.info().totalCpuDuration().stream())
                .reduce(Duration.ZERO, Duration::plus);
    }

    @Override
    public void close() {
        stop.run();
    }
}
