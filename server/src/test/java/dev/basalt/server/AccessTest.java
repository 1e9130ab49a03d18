package dev.basalt.server;

import static dev.basalt.server.Wire.assertError;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.server.resp.RequestParserTest;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Who may connect, and what they can do before they have given the password. */
class AccessTest {
    private static final ServerOptions LOCKED = Rig.ANY_PORT.withPassword("sesame");

    @Test
    void theDefaultAddressIsLoopbackAndRedissPort() {
        assertEquals(
                new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 6379),
                ServerOptions.defaults().settings().address());
    }

    @Test
    void anAddressBeyondLoopbackNeedsAPassword() {
        for (String address : List.of("0.0.0.0", "::", "192.0.2.1")) {
            ServerOptions open = ServerOptions.defaults().withAddress(InetAddress.ofLiteral(address));
            assertTrue(assertThrows(IllegalArgumentException.class, open::settings)
                    .getMessage()
                    .contains("without a password"));
            assertEquals(
                    InetAddress.ofLiteral(address),
                    open.withPassword("p").settings().address().getAddress());
        }
        assertThrows(
                IllegalArgumentException.class, () -> ServerOptions.defaults().withPassword(""));
    }

    @Test
    void noCommandButTheGreetingsRunsWithoutThePassword() throws IOException {
        try (Rig rig = new Rig(LOCKED)) {
            Wire owner = rig.connect();
            owner.expect("+OK", "AUTH sesame");
            Wire stranger = rig.connect();
            List<Resp> commands = owner.call("COMMAND").items();
            assertTrue(commands.size() > 70);
            for (Resp command : commands) {
                for (Resp each : command.item(9).items().isEmpty()
                        ? List.of(command)
                        : command.item(9).items()) {
                    String name = each.item(0).text().replace('|', ' ');
                    int missing = Math.abs(Integer.parseInt(each.item(1).text())) - name.split(" ").length;
                    if (!name.matches("auth|quit")) {
                        stranger.send(name + " 1".repeat(missing));
                        assertError("NOAUTH", stranger.read());
                    }
                }
            }
            for (String attempt : List.of("AUTH sesam", "AUTH sesame!", "AUTH root sesame", "HELLO 3 AUTH default x")) {
                stranger.send(attempt, "GET k");
                assertError("WRONGPASS", stranger.read());
                assertError("NOAUTH", stranger.read());
            }
            assertEquals(
                    '%',
                    stranger.call("HELLO", "3", "AUTH", "default", "sesame").type());
            stranger.expect("_", "GET k");
        }
    }

    @Test
    void limitsAreSmallUntilTheVeryRequestAfterAuth() throws IOException {
        try (Rig rig = new Rig(LOCKED)) {
            String large = "SET k " + "v".repeat(20_000);
            Wire stranger = rig.connect();
            stranger.send(large);
            assertEquals("-ERR Protocol error: unauthenticated bulk length\r\n", stranger.rest());
            rig.connect().expect("+OK | +OK | :20000", "AUTH sesame", large, "STRLEN k");
        }
    }

    @Test
    void aStrangerLosesItsPlace() throws IOException {
        try (Rig rig = Rig.limited(LOCKED, 1 << 20, Duration.ofMillis(700), 1)) {
            Wire owner = rig.connect();
            owner.expect("+OK", "AUTH sesame");
            assertEquals("", rig.connect().rest());
            owner.expect("+PONG", "PING");
        }
    }

    @Test
    void connectionsPastTheLimitAreRefused() throws Exception {
        try (Rig rig = new Rig(Rig.ANY_PORT.withMaxConnections(2))) {
            Wire first = rig.connect();
            Wire second = rig.connect();
            first.ask("PING");
            second.ask("PING");
            assertEquals("-ERR max number of clients reached\r\n", rig.connect().rest());
            second.send("QUIT", "SET k v");
            assertEquals("+OK\r\n", second.rest());
            second.close();
            Rig.await("the place", () -> Rig.info(first, "connected_clients") == 1);
            rig.connect().expect("$-1", "GET k");
            assertEquals(1, Rig.info(first, "rejected_connections"));
        }
    }

    @Test
    void anHttpRequestExecutesNothing() throws IOException {
        try (Rig rig = new Rig()) {
            Wire owner = rig.connect();
            owner.ask("SET /k v");
            for (String start :
                    List.of("POST / HTTP/1.1", "GET /k HTTP/1.0", "DEL /k HTTP/1.1", "PRI * HTTP/2.0", "Host: a")) {
                Wire browser = rig.connect();
                browser.write(start + "\r\nFLUSHALL\r\nHost: localhost\r\n\r\n" + Wire.encode("FLUSHALL"));
                assertEquals("-ERR Protocol error: this port speaks the Redis protocol, not HTTP\r\n", browser.rest());
                browser.close();
            }
            owner.expect("v", "GET /k");
        }
    }

    @Test
    void textFromAClientCannotPassForAReply() throws IOException {
        try (Rig rig = new Rig()) {
            Wire wire = rig.connect();
            assertEquals(
                    "-ERR unknown command 'x  +OK', with args beginning with: ' :1' ",
                    wire.call("x\r\n+OK", "\n:1").toString());
            assertError("cannot contain", wire.call("CLIENT", "SETNAME", "a\nid=1"));
        }
    }

    @Test
    void fuzzedInputGetsWellFormedRepliesAndFromAStrangerOnlyErrors() throws IOException {
        Random random = new Random(Rig.seed());
        try (Rig rig = new Rig(LOCKED)) {
            for (int round = 0; round < Rig.scaled(600, 20_000); round++) {
                boolean stranger = random.nextBoolean();
                String input = RequestParserTest.mutated(random);
                try (Wire wire = new Wire(rig.port())) {
                    wire.write((stranger ? "" : "AUTH sesame\n") + input);
                    wire.socket.shutdownOutput();
                    InputStream replies = new ByteArrayInputStream(Rig.bytes(wire.rest()));
                    while (replies.available() > 0) {
                        Resp reply = Resp.read(replies);
                        assertTrue(!stranger || reply.type() == '-', input);
                        assertFalse(reply.toString().contains("internal error"), input);
                    }
                }
            }
            Wire owner = rig.connect();
            owner.expect("+OK | +PONG", "AUTH sesame", "PING");
            assertTrue(Rig.info(owner, "cmdstat_set") > 20);
        }
    }
}
