package dev.basalt.server;

import static dev.basalt.server.Wire.assertError;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What clients can make the server hold. */
class SlowClientTest {
    private static final int MIB = 1 << 20;
    private static final int CAP = 24 * MIB;
    private static final String GETS = Wire.encode("GET", "large").repeat(2000);

    private final Rig rig = Rig.limited(Rig.ANY_PORT, CAP, Duration.ofMinutes(1), 1);
    private final Wire other = rig.connect();

    SlowClientTest() throws IOException {
        other.call("SET", "large", "v".repeat(MIB));
    }

    @AfterEach
    void close() throws IOException {
        rig.close();
    }

    private long held() {
        return Rig.info(other, "mem_clients_normal");
    }

    @Test
    void aClientThatDoesNotReadIsPausedAndGoesOnWhenItDoes() throws Exception {
        Wire slow = rig.connect();
        slow.write(GETS);
        Rig.await("replies to queue", () -> held() > 8 * MIB);
        for (int i = 0; i < 100; i++) {
            other.expect(":" + (i + 1), "INCR n");
            assertTrue(held() < 12 * MIB);
        }
        assertTrue(Rig.info(other, "cmdstat_get") < 60);
        for (int i = 0; i < 80; i++) {
            assertEquals(MIB, slow.read().text().length());
        }
        slow.close();
        Rig.await("the memory to come back", () -> held() == 0 && Rig.info(other, "connected_clients") == 1);
        assertEquals(List.of(), rig.warnings);
    }

    @Test
    void severalThatDoNotReadAreClosedWithAReasonAndOthersAreServed() throws Exception {
        for (int i = 0; i < 40; i++) {
            rig.connect().write(GETS);
        }
        Rig.await("evictions", () -> {
            assertTrue(held() <= CAP);
            return Rig.info(other, "evicted_clients") >= 1;
        });
        other.expect("+OK | :100000", "SET k " + "v".repeat(100_000), "STRLEN k");
        assertTrue(rig.warnings.getFirst().contains("too much memory"), rig.warnings::toString);
    }

    @Test
    void aClientMayWriteAllOfALongPipelineBeforeItReads() throws IOException {
        Wire writer = rig.connect();
        for (int thousand = 0; thousand < 200; thousand++) {
            writer.write(Wire.encode("SET", "k" + thousand, "v").repeat(1000));
        }
        for (int i = 0; i < 200_000; i++) {
            assertEquals("OK", writer.read().text());
        }
    }

    @Test
    void aClientThatOnlyEverWritesIsClosedRatherThanHung() throws Exception {
        Wire writer = rig.connect();
        assertThrows(UncheckedIOException.class, () -> {
            for (long sent = 0; sent < 10L * CAP; sent += GETS.length()) {
                writer.write(GETS);
            }
        });
        assertTrue(rig.warnings.getFirst().contains("too much memory"), rig.warnings::toString);
        Rig.await("the memory to come back", () -> held() == 0);
    }

    @Test
    void oneRequestReplyOrTransactionPastTheBudgetIsRefused() throws Exception {
        assertEquals('-', other.ask("MGET" + " large".repeat(30)).charAt(0));
        assertError("OOM", other.call("SETRANGE", "huge", String.valueOf(2 * CAP), "v"));

        Wire sender = rig.connect();
        sender.write("*2\r\n$4\r\nECHO\r\n$" + 100 * MIB + "\r\n" + "v".repeat(CAP));
        assertError("OOM", sender.read());
        assertTrue(held() < MIB, "the refused request is still held");

        other.ask("MULTI");
        String value = "v".repeat(MIB / 4);
        Resp reply;
        do {
            reply = other.call("SET", "queued", value);
        } while (reply.type() == '+');
        assertError("OOM", reply);
        assertError("EXECABORT", other.call("EXEC"));
        other.expect(":1", "DBSIZE");
    }

    @Test
    void aThousandConnectionsAreServed() throws IOException {
        List<Wire> wires = new ArrayList<>();
        for (int i = 0; i < 1000; i++) {
            wires.add(rig.connect());
            wires.getLast().send("SET k" + i + " " + i, "GET k" + i);
        }
        for (int i = 0; i < 1000; i++) {
            assertEquals("+OK | " + i, wires.get(i).read(2));
        }
        assertEquals(0, held());
    }
}
