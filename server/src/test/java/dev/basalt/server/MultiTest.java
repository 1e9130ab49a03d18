package dev.basalt.server;

import static dev.basalt.server.Rig.bytes;
import static dev.basalt.server.Wire.assertError;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.Table;
import dev.basalt.core.testing.ManualClock;
import dev.basalt.core.testing.SimulatedDirectory;
import dev.basalt.model.KeyRange;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class MultiTest {
    private final ManualClock clock = new ManualClock();

    @AutoClose
    private final Rig rig = new Rig(new SimulatedDirectory(), Rig.SMALL.withClock(clock));

    private final Wire wire = rig.connect();
    private final Table kv = rig.db.table("kv");

    MultiTest() throws IOException {}

    private String exec(String... commands) {
        wire.expect("+OK", "MULTI");
        wire.expect(String.join(" | ", Collections.nCopies(commands.length, "+QUEUED")), commands);
        return wire.ask("EXEC");
    }

    @Test
    void flushDbWorksInside() {
        assertEquals("[+OK, +OK, $-1, +OK, :1]", exec("SET k v", "FLUSHDB", "GET k", "SET n v", "DBSIZE"));
    }

    @Test
    void aCommandThatFailsLeavesNothingWhileItsNeighboursCommit() {
        String reply = exec("SET a 1", "MSET half 1 " + "k".repeat(70_000) + " 2", "HINCRBYFLOAT h f x", "INCR a");
        assertEquals(
                "[+OK, -ERR 70,000 bytes in a key is over the limit of 65,536, -ERR value is not a valid float, :2]",
                reply);
        wire.expect("[a] | 2", "KEYS *", "GET a");
    }

    @Test
    void statementsAndUpkeepCannotBeQueued() {
        for (String[] command : new String[][] {{"SQL", "DELETE FROM kv"}, {"BASALT", "FLUSH"}}) {
            wire.ask("MULTI", "SET k v");
            assertError("not allowed inside a transaction", wire.call(command));
            assertError("EXECABORT", wire.call("EXEC"));
        }
        assertNull(kv.get(bytes("k")));
    }

    private boolean commitsAfter(Runnable change) {
        wire.expect("+OK | +OK", "SET k 1 EX 10", "WATCH k absent");
        change.run();
        return !exec("PING").equals("*-1");
    }

    @Test
    void aWatchSeesEveryKindOfChange() {
        List<Runnable> changes = List.of(
                () -> kv.put(bytes("k"), bytes("1")),
                () -> kv.delete(KeyRange.prefix(bytes("k"))),
                () -> {
                    kv.put(bytes("absent"), bytes("1"));
                    kv.delete(bytes("absent"));
                    rig.db.compact();
                },
                () -> clock.advance(Duration.ofSeconds(10)),
                () -> rig.db.truncateTable("kv"),
                () -> rig.db.dropTable("kv"));
        for (int i = 0; i < changes.size(); i++) {
            assertFalse(commitsAfter(changes.get(i)), "change " + i);
        }
    }

    @Test
    void aWatchIgnoresAllElseAndHoldsNoFiles() {
        assertTrue(commitsAfter(() -> {
            kv.put(bytes("k2"), bytes("1"));
            kv.delete(bytes("absent"));
            kv.delete(KeyRange.before(bytes("k")));
            rig.db.table("other").put(bytes("k"), bytes("1"));
            rig.db.cool();
            rig.db.awaitIdle();
            assertEquals(0, rig.db.stats().snapshots().heldMemtableBytes());
            clock.advance(Duration.ofSeconds(9));
        }));
    }

    private static byte[] plusOne(byte[] number) {
        return bytes(String.valueOf(Long.parseLong(new String(number, ISO_8859_1)) + 1));
    }

    @Test
    void noIncrementIsLostBetweenTheServerAndTheEmbeddedApi() throws Exception {
        int rounds = Rig.scaled(400, 40_000);
        byte[] key = bytes("n");
        wire.ask("MSET n 0 a 0 b 0");
        List<Step> steps = List.of(
                own -> own.ask("INCR n"),
                own -> own.ask("MULTI", "INCR a", "INCR n", "INCR b", "EXEC"),
                own -> {
                    String seen;
                    do {
                        own.ask("WATCH n");
                        seen = own.ask("GET n");
                    } while (own.ask("MULTI", "SET n " + (Long.parseLong(seen) + 1), "EXEC")
                            .endsWith("*-1"));
                },
                _ -> kv.update(key, MultiTest::plusOne),
                _ -> rig.db.transact(tx -> {
                    Table table = tx.table("kv");
                    assertEquals(
                            new String(table.get(bytes("a")), ISO_8859_1),
                            new String(table.get(bytes("b")), ISO_8859_1));
                    table.put(key, plusOne(table.get(key)));
                    return null;
                }));
        List<Callable<Void>> tasks = new ArrayList<>();
        for (Step step : steps) {
            Wire own = rig.connect();
            tasks.add(() -> {
                for (int i = 0; i < rounds; i++) {
                    step.increment(own);
                }
                return null;
            });
        }
        try (ExecutorService threads = Executors.newCachedThreadPool()) {
            for (Future<Void> done : threads.invokeAll(tasks)) {
                done.get();
            }
        }
        wire.expect(String.valueOf(rounds * steps.size()), "GET n");
    }

    private interface Step {
        void increment(Wire own);
    }
}
