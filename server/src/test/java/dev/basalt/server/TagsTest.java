package dev.basalt.server;

import static dev.basalt.server.Wire.assertError;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.basalt.core.testing.ManualClock;
import dev.basalt.core.testing.SimulatedDirectory;
import dev.basalt.report.Tag;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class TagsTest {
    private final ManualClock clock = new ManualClock();

    @AutoClose
    private final Rig rig = new Rig(new SimulatedDirectory(), Rig.SMALL.withClock(clock));

    private final Wire wire = rig.connect();

    TagsTest() throws IOException {
        wire.expect(
                "+OK | +OK | :2 | +OK", "MSET a 1 b 2 c 3", "SET brief 4 EX 10", "HSET h f 5 g 6", "TAG CREATE one");
    }

    @Test
    void tagsAreListedAndDropped() {
        wire.expect("+OK", "TAG CREATE two");
        List<Resp> tags = wire.call("TAG", "LIST").items();
        Tag first = rig.db.tags().getFirst();
        assertEquals(
                "[name, one, created, " + clock.instant() + ", bytes, :" + first.bytes() + ", own-bytes, :0]",
                tags.getFirst().toString());
        assertEquals("two", tags.getLast().item(1).text());
        assertError("already a tag", wire.call("TAG", "CREATE", "one"));
        assertError("UTF-8", wire.call("TAG", "CREATE", "\u00ff"));
        wire.expect("1 | +OK", "ASOF one GET a", "TAG DROP one");
        for (String command : List.of("ASOF one GET a", "TAG DROP one", "TAG RESTORE one")) {
            wire.expect("-ERR there is no tag one; the tags are two", command);
        }
    }

    @Test
    void theReadingCommandsReadATag() {
        wire.ask("FLUSHALL", "SET a new", "HSET h f new");
        clock.advance(Duration.ofMinutes(1));
        wire.expect("1 | new | [2, 4] | :10", "ASOF one GET a", "GET a", "asof one mget b brief", "ASOF one TTL brief");
        wire.expect("[f, 5, g, 6] | :5 | :2", "ASOF one HGETALL h", "ASOF one DBSIZE", "DBSIZE");
        wire.expect("[$-1, [c, 3]]", "ASOF one RANGE FROM c");
        Resp page = wire.call("ASOF", "one", "SCAN", "0", "COUNT", "3");
        assertEquals(List.of("a", "b", "brief"), page.item(1).texts());
        wire.expect("[0, [c, h]]", "ASOF one SCAN " + page.item(0));
        String count = "SELECT count(*) FROM kv";
        assertEquals("[[:1]]", wire.call("SQL", count).item(5).toString());
        assertEquals("[[:4]]", wire.call("ASOF", "one", "SQL", count).item(5).toString());
        wire.expect("+OK | $-1", "SELECT 1", "ASOF one GET a");
    }

    @Test
    void nothingIsChangedThroughATag() {
        for (String command : List.of(
                "SET a 2", "GETDEL a", "FLUSHALL", "SELECT 1", "MULTI", "INFO", "TAG DROP one", "ASOF one GET a")) {
            wire.send("ASOF one " + command);
            assertError("only reads", wire.read());
        }
        for (String statement : List.of("DELETE FROM kv", "DROP TABLE kv")) {
            assertError("SQLSTATE 25006", wire.call("ASOF", "one", "SQL", statement));
        }
        assertError("wrong number", wire.call("ASOF", "one", "GET"));
        assertError("unknown command", wire.call("ASOF", "one", "LPOP", "a"));
        wire.ask("MULTI");
        assertError("inside a transaction", wire.call("TAG", "RESTORE", "one"));
        assertError("inside a transaction", wire.call("ASOF", "one", "GET", "a"));
        wire.expect("+OK | 1 | :5", "DISCARD", "GET a", "DBSIZE");
    }

    @Test
    void aNameThatIsUsedAgainMeansTheNewTagAndTheOldOneIsLetGo() throws InterruptedException {
        wire.expect("1 | +OK", "ASOF one GET a", "SET a new");
        rig.db.dropTag("one");
        rig.db.createTag("one");
        wire.expect("new", "ASOF one GET a");
        Rig.await("the files to be let go", () -> rig.db.stats().snapshots().open() == 0);
    }

    @Test
    void aRestoreRollsBackEveryDatabaseAndIsDurable() throws IOException {
        wire.ask("DEL a h", "HSET later x y", "SET d 7", "SELECT 3", "HSET elsewhere x y");
        wire.expect("+OK | :0 | :1", "TAG RESTORE one", "DBSIZE", "HSET again p q");
        // A new hash may take the id of one that the restore has undone, and must find none of its fields.
        wire.expect("[p, q] | +OK | :1 | [p, q]", "HGETALL again", "SELECT 0", "HSET new p q", "HGETALL new");
        try (Rig after = new Rig(
                rig.disk.afterPowerCut(SimulatedDirectory.Loss.DROP, new Random(1)), Rig.SMALL.withClock(clock))) {
            for (Wire each : List.of(wire, after.connect())) {
                each.expect("[a, b, brief, c, h, new] | :6 | [f, 5, g, 6]", "KEYS *", "DBSIZE", "HGETALL h");
            }
        }
    }

    @Test
    void aRestoreFailsWatchesAndLetsScansGoOn() throws IOException {
        Wire elsewhere = rig.connect();
        elsewhere.ask("SELECT 3", "SET k v", "WATCH k");
        wire.ask("DEL c", "SET bb 7", "WATCH c");
        Resp page = wire.call("SCAN", "0", "COUNT", "2");
        assertEquals(List.of("a", "b"), page.item(1).texts());
        rig.connect().expect("+OK", "TAG RESTORE one");
        for (Wire watcher : List.of(wire, elsewhere)) {
            watcher.expect("+OK | +QUEUED | *-1", "MULTI", "SET c lost", "EXEC");
        }
        wire.expect("[0, [brief, c, h]] | 3", "SCAN " + page.item(0), "GET c");
    }
}
