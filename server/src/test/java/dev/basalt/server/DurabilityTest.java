package dev.basalt.server;

import static dev.basalt.server.Wire.assertError;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.collect.Iterables;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.basalt.core.testing.SimulatedDirectory.Loss;
import dev.basalt.core.testing.SimulatedDirectory.Op;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DurabilityTest {

    private final Rig rig = new Rig();
    private final Wire wire = rig.connect();
    private final CountDownLatch reached = new CountDownLatch(1);
    private final CountDownLatch released = new CountDownLatch(1);

    DurabilityTest() throws IOException {
        wire.expect("+OK", "SET k old");
    }

    @AfterEach
    void close() throws IOException {
        released.countDown();
        rig.close();
    }

    private static boolean isLogSync(Op op, String name) {
        return op == Op.SYNC_FILE && name.endsWith(".wal");
    }

    /** For a hook, which runs under the disk's monitor. A real sync does not keep appends out. */
    private void awaitWithDiskUnlocked(BooleanSupplier condition) {
        synchronized (rig.disk) {
            try {
                while (!condition.getAsBoolean()) {
                    rig.disk.wait(5);
                }
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        }
    }

    private void holdSyncs() {
        rig.disk.setHook((op, name) -> {
            if (isLogSync(op, name)) {
                reached.countDown();
                Uninterruptibles.awaitUninterruptibly(released);
            }
            return false;
        });
    }

    @Test
    void aWriteIsNeitherAnsweredNorSeenBeforeItsSyncAndOthersAreServedMeanwhile() throws Exception {
        holdSyncs();
        wire.send("SET k new", "GET k");
        reached.await();
        Wire loser = rig.connect();
        loser.send("SETNX k other");
        // More connections than there are event loops.
        for (int i = 0; i < 17; i++) {
            rig.connect().expect("old | [k] | +PONG", "GET k", "KEYS *", "PING");
        }
        assertFalse(wire.hasInput() || loser.hasInput());
        released.countDown();
        assertEquals("+OK | new | :0", wire.read(2) + " | " + loser.read(1));
    }

    @Test
    void pipelinedAndConcurrentWritesShareSyncs() throws Exception {
        List<Wire> wires = new ArrayList<>();
        for (int i = 0; i < 20; i++) {
            wires.add(rig.connect());
            wires.getLast().ask("PING");
        }
        AtomicInteger syncs = new AtomicInteger();
        rig.disk.setHook((op, name) -> {
            if (isLogSync(op, name)) {
                syncs.incrementAndGet();
                Uninterruptibles.awaitUninterruptibly(released);
            }
            return false;
        });
        for (Wire each : wires) {
            each.send("INCR n,GET n,SET k v,".repeat(5).split(","));
        }
        // By the time that these are answered, every event loop has read the writes.
        for (int i = 0; i < 17; i++) {
            rig.connect().ask("PING");
        }
        released.countDown();
        wires.forEach(each -> each.read(15));
        assertTrue(syncs.get() <= 6, syncs + " syncs for 200 writes");
        wire.expect("100", "GET n");
    }

    /** So many writes wait that they make several groups, whose syncs pass to a second thread. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void noGroupOfALongQueueIsAnsweredBeforeItsOwnSync(boolean fails) throws Exception {
        AtomicInteger allowed = new AtomicInteger();
        AtomicInteger begun = new AtomicInteger();
        rig.disk.setHook((op, name) -> {
            if (!isLogSync(op, name) || begun.incrementAndGet() > 2) {
                return false;
            }
            awaitWithDiskUnlocked(() -> allowed.get() >= begun.get());
            return fails && begun.get() == 2;
        });
        List<Wire> wires = new ArrayList<>();
        try {
            wire.send("SET k new");
            Rig.await("the first sync", () -> begun.get() == 1);
            for (int i = 0; i < 10; i++) {
                wires.add(rig.connect());
                wires.getLast().send(Collections.nCopies(150, "INCR n").toArray(String[]::new));
            }
            for (int i = 0; i < 17; i++) {
                rig.connect().ask("PING");
            }
            allowed.set(1);
            assertEquals("+OK", wire.read(1));
            Rig.await("the writer to run ahead of the sync", () -> Rig.info(wire, "cmdstat_incr") == 1500);
            wire.expect("$-1", "GET n");
            for (Wire each : wires) {
                assertFalse(each.hasInput());
            }
        } finally {
            allowed.set(2);
        }
        for (Wire each : wires) {
            for (int i = 0; i < 150; i++) {
                assertEquals(fails ? '-' : ':', each.read().type());
            }
        }
        wire.expect(fails ? "$-1" : "1500", "GET n");
    }

    @Test
    void aFailedCommitGivesOneErrorAndNoOk() throws IOException {
        rig.disk.setHook(DurabilityTest::isLogSync);
        wire.send("SET a 1", "GET a", "ECHO between", "MULTI", "SET k new", "INCR n", "EXEC", "PING");
        assertError("the log has stopped", wire.read());
        assertError("the log has stopped", wire.read());
        assertEquals("between | +OK | +QUEUED | +QUEUED", wire.read(4));
        assertError("the log has stopped", wire.read());
        assertEquals("+PONG", wire.read(1));

        wire.send("SET b 1", "MGET a b k", "MULTI", "SET c 1", "EXEC", "PING");
        assertError("refuses writes", wire.read());
        assertEquals("[$-1, $-1, old] | +OK | +QUEUED", wire.read(3));
        assertError("refuses writes", wire.read());
        assertEquals("+PONG", wire.read(1));
    }

    @Test
    void aPowerCutLosesNoAcknowledgedWriteAndSplitsNoTransaction() throws IOException {
        Random random = new Random(Rig.seed());
        int acknowledged = 0;
        for (int cut = 0; cut < Rig.scaled(6, 200); cut++) {
            String[] commands = "MULTI,INCR n,HINCRBY h n 1,EXEC,".repeat(200).split(",");
            wire.send(commands);
            wire.send(commands);
            int read = 1 + random.nextInt(399);
            wire.read(4 * read);
            try (Rig after = new Rig(
                    rig.disk.afterPowerCut(Iterables.get(Iterables.cycle(Loss.values()), cut), random), Rig.SMALL)) {
                Wire reader = after.connect();
                String kept = reader.ask("GET n");
                assertTrue(Integer.parseInt(kept) >= acknowledged + read, kept + " kept");
                reader.expect(kept, "HGET h n");
            }
            wire.read(4 * (400 - read));
            acknowledged += 400;
        }
    }

    @Test
    void closingAnswersWhatHasBeenRead() throws Exception {
        Wire idle = rig.connect();
        idle.ask("PING");
        holdSyncs();
        wire.send("INCR n", "DBSIZE", "INCR n");
        reached.await();
        CompletableFuture<Void> closing = CompletableFuture.runAsync(rig.server::close, Thread::startVirtualThread);
        assertEquals("", idle.rest());
        released.countDown();
        assertEquals(":1\r\n:2\r\n:2\r\n", wire.rest());
        closing.join();
    }

    @Test
    void aClientMayLeaveWithoutItsReplies() throws Exception {
        String[] commands = Collections.nCopies(300, "INCR n").toArray(String[]::new);
        try (Wire halfClosed = rig.connect()) {
            halfClosed.send(commands);
            halfClosed.socket.shutdownOutput();
            assertTrue(halfClosed.rest().endsWith(":300\r\n"));
        }
        try (Wire gone = rig.connect()) {
            gone.send("INCR n", "DBSIZE", "INCR n", "DBSIZE", "INCR n");
        }
        Rig.await("the writes", () -> wire.ask("GET n").equals("303"));
        Rig.await("the connections to go", () -> Rig.info(wire, "connected_clients") == 1);
    }
}
