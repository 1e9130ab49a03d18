package dev.basalt.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.basalt.Basalt;
import dev.basalt.Options;
import dev.basalt.SimulatedStore;
import dev.basalt.core.testing.SimulatedDirectory;
import dev.basalt.server.command.Settings;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;

/** A store on a simulated disk, and its server on a free port of loopback. */
final class Rig implements AutoCloseable {
    static final ServerOptions ANY_PORT = ServerOptions.defaults().withPort(0);
    static final Options SMALL = Options.defaults().withMemoryBudget(16 << 20);

    final SimulatedDirectory disk;
    final Basalt db;
    final Server server;
    /** What the server of a {@link #limited} rig has warned of. */
    List<String> warnings = List.of();

    private final List<Wire> wires = new CopyOnWriteArrayList<>();

    Rig() throws IOException {
        this(ANY_PORT);
    }

    Rig(ServerOptions options) throws IOException {
        this(new SimulatedDirectory(), SMALL, options, options.settings());
    }

    Rig(SimulatedDirectory disk, Options store) throws IOException {
        this(disk, store, ANY_PORT, ANY_PORT.settings());
    }

    private Rig(SimulatedDirectory disk, Options store, ServerOptions options, Settings settings) throws IOException {
        this.disk = disk;
        db = SimulatedStore.open(disk, store);
        server = new Server(db, options, settings);
    }

    /** With limits that no option sets. */
    static Rig limited(ServerOptions options, long clientMemory, Duration authTimeout, int sqlRows) throws IOException {
        List<String> warnings = new CopyOnWriteArrayList<>();
        Settings usual = options.settings();
        Rig rig = new Rig(
                new SimulatedDirectory(),
                SMALL,
                options,
                new Settings(
                        usual.address(),
                        usual.password(),
                        usual.maxConnections(),
                        clientMemory,
                        authTimeout,
                        usual.sqlTimeout(),
                        sqlRows,
                        warnings::add));
        rig.warnings = warnings;
        return rig;
    }

    static byte[] bytes(String text) {
        return text.getBytes(ISO_8859_1);
    }

    static long seed() {
        return Long.getLong("basalt.seed", 1);
    }

    static int scaled(int quick, int full) {
        return Boolean.getBoolean("basalt.long") ? full : quick;
    }

    static void await(String what, BooleanSupplier condition) throws InterruptedException {
        long deadline = System.nanoTime() + Duration.ofSeconds(20).toNanos();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - deadline > 0) {
                throw new AssertionError("waited in vain for " + what);
            }
            Thread.sleep(5);
        }
    }

    static long info(Wire wire, String field) {
        return wire.call("INFO", "default", "commandstats")
                .text()
                .lines()
                .filter(line -> line.startsWith(field + ":"))
                .mapToLong(line -> Long.parseLong(line.replaceAll(".*[:=]", "")))
                .sum();
    }

    int port() {
        return server.address().getPort();
    }

    /** It is closed with the rig. */
    Wire connect() throws IOException {
        Wire wire = new Wire(port());
        wires.add(wire);
        return wire;
    }

    @Override
    public void close() throws IOException {
        try (db;
                server) {
            for (Wire wire : wires) {
                wire.close();
            }
        }
    }
}
