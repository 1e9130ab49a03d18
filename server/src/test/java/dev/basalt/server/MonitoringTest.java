package dev.basalt.server;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.core.testing.SimulatedDirectory.Op;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** What the server tells of itself. */
class MonitoringTest {
    @AutoClose
    private final Rig rig = new Rig(Rig.ANY_PORT.withMetricsPort(0));

    private final Wire wire = rig.connect();

    MonitoringTest() throws IOException {}

    private String http(String request) throws IOException {
        try (Wire web = new Wire(rig.server.metricsAddress().orElseThrow().getPort())) {
            web.write(request + " HTTP/1.1\r\nHost: localhost\r\n\r\n");
            return web.rest();
        }
    }

    @Test
    void metricsAreInPrometheussFormat() throws IOException {
        wire.ask("SET k v", "GET k", "GET k", "INCR k");
        String response = http("GET /metrics?x=1");
        assertTrue(response.startsWith("HTTP/1.1 200 "), response);
        List<String> lines =
                response.substring(response.indexOf("\r\n\r\n") + 4).lines().toList();
        for (String line : lines) {
            assertTrue(
                    line.matches(
                            "# HELP basalt_\\w+ .+|# TYPE basalt_\\w+ (counter|gauge)|basalt_\\w+(\\{command=\"[a-z|]+\"})? [\\d.E-]+"),
                    line);
        }
        assertTrue(
                lines.containsAll(List.of(
                        "basalt_connections 1",
                        "basalt_commands_total{command=\"get\"} 2",
                        "basalt_error_replies_total 1",
                        "basalt_user_bytes_total 2")),
                response);
        assertTrue(http("GET /other").startsWith("HTTP/1.1 404 "));
        assertTrue(http("POST /metrics").startsWith("HTTP/1.1 405 "));
    }

    @Test
    void healthFailsOnceWritesAreRefused() throws IOException {
        assertTrue(http("GET /health").startsWith("HTTP/1.1 200 "));
        rig.disk.setHook((op, _) -> op == Op.SYNC_FILE);
        assertEquals('-', wire.call("SET", "k", "v").type());
        assertTrue(http("GET /health").startsWith("HTTP/1.1 503 "));
    }

    @Test
    void infoCountsKeysOnlyWhenAsked() {
        wire.ask("SET a 1", "SET b 1 EX 100", "SELECT 2", "HSET h f v");
        assertFalse(wire.ask("INFO").contains("db0"));
        wire.expect(
                "# Keyspace\r\ndb0:keys=2,expires=1,avg_ttl=0\r\ndb2:keys=1,expires=0,avg_ttl=0\r\n", "INFO KEYSPACE");
        wire.expect("[appendfsync, always, appendonly, yes, save, ]", "CONFIG GET append* SAVE nothing");
    }

    @Test
    void aPortThatIsTakenIsReported() {
        IOException refusal =
                assertThrows(IOException.class, () -> Server.start(rig.db, Rig.ANY_PORT.withPort(rig.port())));
        assertTrue(refusal.getMessage().startsWith("cannot listen on 127.0.0.1:" + rig.port()), refusal::getMessage);
    }

    @Test
    void theManualNamesEveryCommand() throws IOException {
        Path project = Path.of(System.getProperty("basalt.project", ".."));
        String manual = Files.readString(project.resolve("docs/server.md"));
        List<String> missing = wire.call("COMMAND", "LIST").texts().stream()
                .map(name -> name.replace('|', ' ').toUpperCase(Locale.ROOT))
                .filter(name -> !name.endsWith(" HELP")
                        && !manual.contains("`" + name + "`")
                        && !manual.contains("`" + name + " "))
                .toList();
        assertEquals(List.of(), missing);
    }
}
