package dev.basalt.server;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import dev.basalt.server.command.Client;
import dev.basalt.server.command.Instance;
import dev.basalt.server.command.Lane;
import dev.basalt.server.resp.Request;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** How much one client can make an event loop do before others are served. */
class TurnsTest {
    @AutoClose
    private final Rig rig = new Rig();

    private final Wire wire = rig.connect();

    TurnsTest() throws IOException {}

    /** The lane that the client needs after one turn on an event loop. */
    private Lane afterOneTurn(String... commands) {
        Instance instance = new Instance(rig.db, Rig.ANY_PORT.settings());
        InetSocketAddress address = rig.server.address();
        try (Client client = new Client(instance, instance.memory.open(() -> {}), address, address)) {
            for (String command : commands) {
                client.enqueue(new Request(
                        Stream.of(command.split(" ")).map(Rig::bytes).toArray(byte[][]::new), 0));
            }
            client.run(Lane.ANY);
            return client.nextLane();
        }
    }

    @Test
    void readingLargeValuesEndsTheTurnOrLeavesTheLoopEvenIfTheRepliesAreShort() {
        String large = "v".repeat(1 << 20);
        wire.ask("SET small v", "SET large " + large, "HSET h f " + large);
        assertNull(afterOneTurn("STRLEN small", "STRLEN small", "EXISTS" + " small".repeat(100), "HSCAN h 0 MATCH x*"));
        assertEquals(Lane.ANY, afterOneTurn("STRLEN large", "STRLEN large"));
        assertEquals(Lane.SCAN, afterOneTurn("EXISTS" + " large".repeat(10)));
        assertEquals(Lane.SCAN, afterOneTurn("MGET" + " large".repeat(10)));
        assertEquals(Lane.SCAN, afterOneTurn("HMGET h" + " f".repeat(10)));
        assertEquals(Lane.SCAN, afterOneTurn("HSCAN h 0 MATCH *" + "a".repeat(20_000)));
        wire.expect(":10", "EXISTS" + " large".repeat(10));
    }

    @Test
    void longRunsOfReadsFromSeveralClientsKeepTheirOrderAndSeeTheirOwnWrites() throws IOException {
        List<Wire> wires = new ArrayList<>();
        for (int i = 0; i < 40; i++) {
            wires.add(rig.connect());
        }
        for (int round = 1; round <= 3; round++) {
            for (int i = 0; i < wires.size(); i++) {
                wires.get(i)
                        .send((("GET k" + i + ",").repeat(50) + "INCR k" + i + ",DBSIZE,"
                                        + ("GET k" + i + ",").repeat(50))
                                .split(","));
            }
            for (Wire each : wires) {
                String before = round == 1 ? "$-1" : String.valueOf(round - 1);
                assertEquals((before + " | ").repeat(50) + ":" + round, each.read(51));
                assertEquals(':', each.read().type());
                assertEquals((round + " | ").repeat(49) + round, each.read(50));
            }
        }
    }
}
