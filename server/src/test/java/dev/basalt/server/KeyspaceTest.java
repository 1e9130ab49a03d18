package dev.basalt.server;

import static dev.basalt.server.Rig.bytes;
import static dev.basalt.server.Wire.assertError;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.Basalt;
import dev.basalt.Cursor;
import dev.basalt.SimulatedStore;
import dev.basalt.core.testing.ManualClock;
import dev.basalt.core.testing.SimulatedDirectory;
import dev.basalt.model.ColumnType;
import dev.basalt.model.KeyRange;
import dev.basalt.model.Schema;
import dev.basalt.model.SchemaException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class KeyspaceTest {
    private static final Schema TYPED =
            Schema.builder().column("id", ColumnType.LONG).key("id").build();

    private final ManualClock clock = new ManualClock();

    @AutoClose
    private final Rig rig = new Rig(new SimulatedDirectory(), Rig.SMALL.withClock(clock));

    private final Wire wire = rig.connect();

    KeyspaceTest() throws IOException {}

    private static String pairs(int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> " f" + (100_000 + i) + " v")
                .collect(Collectors.joining());
    }

    private int entries(String table) {
        int count = 0;
        try (Cursor cursor = rig.db.table(table).scan(KeyRange.all())) {
            while (cursor.next()) {
                count++;
            }
        }
        return count;
    }

    @Test
    void stringsAreTheTableKv() {
        wire.expect("+OK | +OK", "SET a 1", "SET b 2 PX 1500");
        assertArrayEquals(bytes("1"), rig.db.table("kv").get(bytes("a")));
        assertEquals(
                clock.instant().plusMillis(1500),
                rig.db.table("kv").expiresAt(bytes("b")).orElseThrow());
        rig.db.table("kv").put(bytes("c"), bytes("3"), Duration.ofSeconds(7));
        wire.expect(":4 | :7", "INCR c", "TTL c");
    }

    @Test
    void keysExpireOnEveryPath() {
        wire.expect("+OK | :1 | :1 | +OK", "SET s v PX 1499", "HSET h f v", "PEXPIRE h 1500", "SET past v EXAT 1");
        wire.expect(":1 | :2 | :1499 | :2", "TTL s", "TTL h", "PTTL s", "DBSIZE");
        clock.advance(Duration.ofMillis(1500));
        wire.expect("$-1 | $-1 | :0 | [] | [$-1, []] | :-2", "GET s", "HGET h f", "DBSIZE", "KEYS *", "RANGE", "TTL h");
        wire.expect(":1 | %s | :-1".formatted(List.of("g", "w")), "HSET h g w", "HGETALL h", "TTL h");
    }

    @Test
    void theFieldsOfExpiredAndDeletedHashesAreFreed() throws InterruptedException {
        for (String key : List.of("deleted", "replaced", "expired", "renamed", "saved")) {
            wire.expect(":100 | :2", "HSET big-" + key + pairs(100), "HSET " + key + pairs(2));
        }
        for (String size : List.of("", "big-")) {
            wire.ask("DEL " + size + "deleted", "SET " + size + "replaced v", "EXPIRE " + size + "expired 5");
            wire.ask("EXPIRE " + size + "renamed 5", "RENAME " + size + "renamed " + size + "moved");
            wire.ask("EXPIRE " + size + "saved 5", "PERSIST " + size + "saved");
        }
        clock.advance(Duration.ofSeconds(5));
        wire.expect(":1", "HSET expired again v");
        Rig.await("the sweep", () -> entries("kv_hash_expiries") == 0);
        wire.expect(":100 | :2 | [again, v]", "HLEN big-saved", "HLEN saved", "HGETALL expired");
        assertEquals(100 + 2 + 1, entries("kv_hash_fields") - 1, "the last id takes one entry");
    }

    @Test
    void aLargeHashWritesNoMoreThanASmallOne() {
        wire.expect(":100 | :20000", "HSET small" + pairs(100), "HSET large" + pairs(20_000));
        assertEquals(bytesWrittenByChanging("small"), bytesWrittenByChanging("large"));
    }

    private long bytesWrittenByChanging(String key) {
        long before = rig.db.stats().writes().userBytes();
        wire.expect(
                ":1 | :1 | :1 | +OK | :1",
                "HSET " + key + " f v",
                "HDEL " + key + " f",
                "EXPIRE " + key + " 9",
                "RENAME " + key + " other",
                "DEL other");
        return rig.db.stats().writes().userBytes() - before;
    }

    @Test
    void aLargeHashIsReadWholeAndInPagesInTheMidstOfAPipeline() {
        wire.send("HSET h" + pairs(3000), "HKEYS h", "COPY h c", "HDEL h f100000", "HGETALL c", "HLEN h");
        assertEquals(":3000", wire.read(1));
        List<String> fields = wire.read().texts();
        assertEquals(IntStream.range(0, 3000).mapToObj(i -> "f" + (100_000 + i)).toList(), fields);
        assertEquals(":1 | :1", wire.read(2));
        assertEquals(6000, wire.read().items().size());
        assertEquals(":2999", wire.read(1));

        List<String> paged = new ArrayList<>();
        String cursor = "0";
        do {
            Resp page = wire.call("HSCAN", "c", cursor, "COUNT", paged.isEmpty() ? "7" : "700", "NOVALUES");
            cursor = page.item(0).text();
            paged.addAll(page.item(1).texts());
        } while (!cursor.equals("0"));
        assertEquals(fields, paged);
    }

    @Test
    void randomFieldsComeInEachShape() {
        wire.expect("$-1 | [] | :3", "HRANDFIELD h", "HRANDFIELD h -2", "HSET h a 1 b 2 c 3");
        assertEquals(
                Set.of("a", "b", "c"),
                new HashSet<>(wire.call("HRANDFIELD", "h", "-999").texts()));
        assertEquals(2, new HashSet<>(wire.call("HRANDFIELD", "h", "2").texts()).size());
        assertError("over the limit", wire.call("HRANDFIELD", "h", String.valueOf(Long.MIN_VALUE)));
        wire.expect(":2 | a | [a, 1, a, 1]", "HDEL h b c", "HRANDFIELD h", "HRANDFIELD h -2 WITHVALUES");
        wire.ask("HELLO 3");
        wire.expect("[[a, 1]]", "HRANDFIELD h 5 WITHVALUES");
    }

    @Test
    void setCanCompare() {
        wire.expect("$-1 | +OK | $-1", "SET k 1 IFEQ 0", "SET k 1 IFNE 0", "SET k 2 IFNE 1");
        wire.expect("1 | 2 | -ERR syntax error", "SET k 2 IFEQ 1 GET", "GET k", "SET k 3 IFEQ 2 NX");
    }

    @Test
    void flushAllSparesOtherTables() {
        rig.db.table("mine").put(bytes("k"), bytes("v"));
        rig.db.table("typed", TYPED).put(TYPED.row(1L));
        wire.ask("SET s v", "HSET h f v", "EXPIRE h 9", "SELECT 3", "SET s v");
        wire.expect("+OK | :0 | +OK | :0", "FLUSHALL", "DBSIZE", "SELECT 0", "DBSIZE");
        assertEquals(0, entries("kv_hash_fields") + entries("kv_hash_expiries"));
        assertEquals(1, entries("mine"));
        assertEquals(TYPED.row(1L), rig.db.rows("typed").get(1L));
    }

    @Test
    void aStringFromTheEmbeddedApiHidesAHash() {
        wire.expect(":1", "HSET k f v");
        rig.db.table("kv").put(bytes("k"), bytes("s"));
        wire.expect("+string | :1 | [k] | :1 | :0", "TYPE k", "DBSIZE", "KEYS *", "DEL k", "EXISTS k");
    }

    @Test
    void aDroppedTableComesBackAndATypedOneIsRefused() {
        wire.expect("+OK", "SET k v");
        rig.db.dropTable("kv");
        wire.expect("$-1 | :1 | 1", "GET k", "INCR k", "GET k");
        rig.db.dropTable("kv");
        rig.db.table("kv", TYPED).put(TYPED.row(1L));
        assertError("is typed", wire.call("FLUSHALL"));
        assertError("is typed", wire.call("SET", "k", "v"));
        assertEquals(TYPED.row(1L), rig.db.rows("kv").get(1L));
        assertThrows(SchemaException.class, () -> Server.start(rig.db, Rig.ANY_PORT));
    }

    @Test
    void aCommandPastALimitChangesNothing() {
        String longest = "k".repeat(64 << 10);
        assertError("over the limit", wire.call("MSET", "a", "1", longest + "k", "2"));
        assertError("over the limit", wire.call("HSET", "h", "f", "1", longest, "2"));
        assertError("maximum allowed size", wire.call("SETRANGE", "a", String.valueOf(256 << 20), "x"));
        wire.expect(":0 | $-1 | :0", "DBSIZE", "GET k" + longest, "DEL k" + longest);
        wire.expect("+OK | v | +OK | e", "SET " + longest + " v", "GET " + longest, "SET  e", "GET ");
    }

    @Test
    void upkeepRunsWhileServing() {
        wire.expect("+OK | :1 | +OK", "MSET" + pairs(2000), "HSET h f v", "BASALT FLUSH");
        assertTrue(rig.db.stats().rowFileBytes() > 0);
        wire.expect("+OK | +OK | +OK", "SET f100000 w", "BASALT FLUSH", "BASALT COMPACT");
        assertEquals(0, rig.db.stats().upperRuns());
        wire.expect("+OK | w | v | :2001", "BASALT COOL", "GET f100000", "HGET h f", "DBSIZE");
        assertEquals(1.0, rig.db.stats().coldShare());
    }

    @Test
    void aReadOnlyStoreServesReads() throws IOException {
        wire.expect("+OK", "SET k v");
        try (Basalt reader = SimulatedStore.open(rig.disk, Rig.SMALL.withReadOnly(true));
                Server server = Server.start(reader, Rig.ANY_PORT);
                Wire other = new Wire(server.address().getPort())) {
            other.send("SET n v", "GET k");
            assertError("read-only", other.read());
            assertEquals("v", other.read(1));
            assertNull(reader.table("kv").get(bytes("n")));
        }
    }
}
