package dev.basalt.server;

import static dev.basalt.server.Wire.assertError;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ScanTest {
    @AutoClose
    private final Rig rig = new Rig();

    private final Wire wire = rig.connect();

    ScanTest() throws IOException {}

    @Test
    void cursorsAreSmallNumbersThatWorkOnAnyConnectionWhileKeysChange() throws IOException {
        List<String> stable =
                IntStream.range(0, 5000).mapToObj(i -> "key:" + i).sorted().toList();
        wire.ask(stable.stream()
                .map(key -> key.endsWith("7") ? "HSET " + key + " f v" : "SET " + key + " v")
                .toArray(String[]::new));
        Wire[] wires = {wire, rig.connect()};
        List<String> seen = new ArrayList<>();
        String cursor = "0";
        for (int page = 0; page == 0 || !cursor.equals("0"); page++) {
            Resp reply = wires[page % 2].call("SCAN", cursor, "COUNT", "37");
            assertEquals(reply.item(1), wire.call("SCAN", cursor, "COUNT", "37").item(1), "a page can be asked again");
            cursor = reply.item(0).text();
            assertTrue(cursor.matches("\\d+") && Long.parseLong(cursor) < 1L << 53, cursor);
            seen.addAll(reply.item(1).texts());
            wire.ask("SET key:" + 41 * page + "x v", "DEL key:" + 41 * (page - 3) + "x");
        }
        seen.removeIf(key -> key.endsWith("x"));
        assertEquals(stable, seen);
    }

    @Test
    void aForgottenCursorIsAnError() throws IOException {
        wire.ask("MSET a 1 b 2 " + "c".repeat(60_000) + " 3");
        String old = wire.call("SCAN", "0", "COUNT", "1").item(0).text();
        for (int i = 0; i < 800; i++) {
            wire.ask("SCAN 0 COUNT 2");
        }
        assertError("invalid cursor", wire.call("SCAN", old));

        String live = wire.call("SCAN", "0", "COUNT", "1").item(0).text();
        try (Server next = Server.start(rig.db, Rig.ANY_PORT);
                Wire other = new Wire(next.address().getPort())) {
            other.ask("SCAN 0 COUNT 1");
            assertError("invalid cursor", other.call("SCAN", live));
        }
    }

    @Test
    void manyStarsTakeNoExponentialTime() {
        wire.expect("+OK | []", "SET " + "a".repeat(5000) + " v", "KEYS " + "*a".repeat(50) + "b");
    }

    @Test
    void rangeGivesPairsAndTheKeyToGoOnAfter() {
        wire.ask("MSET a 1 b 2 c 3", "HSET bb f v");
        wire.expect("[b, [a, 1, b, 2]] | [$-1, [c, 3]]", "RANGE LIMIT 2", "RANGE LIMIT 2 AFTER b");
        wire.expect("[$-1, [c, b]] | [$-1, []]", "RANGE FROM b REV LIMIT 2 NOVALUES", "RANGE FROM c TO a");
        wire.expect("-ERR syntax error | -ERR LIMIT must be positive", "RANGE FROM", "RANGE LIMIT 0");
    }

    @Test
    void aPageOfLargeValuesEndsEarly() {
        for (int i = 0; i < 6; i++) {
            wire.call("SETRANGE", "k" + i, String.valueOf(1 << 20), "x");
        }
        assertEquals("k3", wire.call("RANGE").item(0).text());
    }

    @Test
    void rangesInPagesAgreeWithASortedSet() {
        Random random = new Random(Rig.seed());
        TreeSet<String> keys = new TreeSet<>();
        for (int round = 0; round < Rig.scaled(200, 20_000); round++) {
            String key = key(random);
            boolean sets = random.nextInt(3) > 0;
            wire.ask(sets ? "SET " + key + " v" : "DEL " + key);
            var _ = sets ? keys.add(key) : keys.remove(key);
            if (round % 70 == 0) {
                rig.db.flush();
            }
            String from = key(random);
            String to = key(random) + "\u00ff";
            String prefix = random.nextBoolean() ? "" : key(random);
            boolean reverse = random.nextBoolean();
            String command = "RANGE FROM " + from + " TO " + to + " PREFIX " + prefix + (reverse ? " REV" : "")
                    + " NOVALUES LIMIT " + (1 + random.nextInt(9));
            List<String> found = new ArrayList<>();
            for (String after = ""; after != null; ) {
                wire.send(command + after);
                Resp page = wire.read();
                found.addAll(page.item(1).texts());
                after = page.item(0).type() == '_' ? null : " AFTER " + page.item(0);
            }
            List<String> expected = keys.stream()
                    .filter(each -> each.compareTo(from) >= 0 && each.compareTo(to) < 0 && each.startsWith(prefix))
                    .sorted(reverse ? Comparator.<String>reverseOrder() : Comparator.<String>naturalOrder())
                    .toList();
            assertEquals(expected, found, command);
        }
    }

    private static String key(Random random) {
        StringBuilder key = new StringBuilder();
        random.ints(random.nextInt(4), 0, 4).forEach(i -> key.append("\0ab\u00ff".charAt(i)));
        return key.toString();
    }
}
