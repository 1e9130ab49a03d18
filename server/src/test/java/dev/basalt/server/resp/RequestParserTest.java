package dev.basalt.server.resp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

public class RequestParserTest {
    private static final String PROTOCOL = "ERR Protocol error: ";
    private static final List<String> PIECES = List.of(
            "*1\r\n$4\r\nPING\r\n",
            "*3\r\n$3\r\nSET\r\n$1\r\nk\r\n$5\r\nva\r\nl\r\n",
            "*2\r\n$3\r\nGET\r\n$0\r\n\r\n",
            "*4\r\n$4\r\nHSET\r\n$1\r\nh\r\n$1\r\nf\r\n$2\r\n12\r\n",
            "set \"a\\x41\\n\" 'b\\'c'\r\n",
            "hello 3\n",
            "multi\n",
            "exec\n",
            "scan 0 match [a-*\n",
            "range from a rev\n",
            "*0\r\n",
            "*-1\r\n",
            "\r\n");
    private static final List<String> NOISE = List.of(
            "*",
            "$",
            "\r",
            "\n",
            "\r\n",
            "-",
            "0",
            "9",
            "\"",
            "'",
            "\\",
            "\\x",
            " ",
            "\0",
            "%1\r\n",
            "*1\r\n",
            "$-1\r\n",
            "2147483648",
            "9223372036854775808",
            "268435456");

    /** Valid requests, damaged in a few places. */
    public static String mutated(Random random) {
        StringBuilder text = new StringBuilder();
        random.ints(1 + random.nextInt(5), 0, PIECES.size()).forEach(i -> text.append(PIECES.get(i)));
        for (int edits = random.nextInt(4); edits > 0 && !text.isEmpty(); edits--) {
            int at = random.nextInt(text.length());
            switch (random.nextInt(4)) {
                case 0 -> text.setCharAt(at, (char) random.nextInt(256));
                case 1 -> text.delete(at, at + 1 + random.nextInt(3));
                default -> text.insert(at, NOISE.get(random.nextInt(NOISE.size())));
            }
        }
        return text.toString();
    }

    /** Each request's words, and then the error if there is one. */
    private static List<String> parse(String text, boolean authenticated, IntSupplier cuts) {
        RequestParser parser =
                new RequestParser(new ClientMemory(1 << 20).open(() -> {}).newShare());
        byte[] bytes = text.getBytes(ISO_8859_1);
        List<String> outcome = new ArrayList<>();
        try {
            for (int at = 0; at < bytes.length; ) {
                ByteBuffer piece = ByteBuffer.wrap(bytes, at, Math.min(cuts.getAsInt(), bytes.length - at));
                for (Request r = parser.next(piece, authenticated); r != null; r = parser.next(piece, authenticated)) {
                    outcome.add(Stream.of(r.words())
                            .map(word -> new String(word, ISO_8859_1))
                            .toList()
                            .toString());
                }
                at = piece.limit();
            }
        } catch (ErrorReply e) {
            outcome.add(e.text());
        }
        return outcome;
    }

    private static void expect(String text, String... outcome) {
        assertEquals(List.of(outcome), parse(text, true, () -> Integer.MAX_VALUE));
        assertEquals(List.of(outcome), parse(text, true, () -> 1));
    }

    @Test
    void readsArraysAndInlineCommands() {
        expect("*2\r\n$3\r\nGET\r\n$4\r\na\r\nb\r\n*0\r\n*-1\r\n\r\n*1\r\n$0\r\n\r\n", "[GET, a\r\nb]", "[]");
        expect("  set\tk  v \r\nping\n", "[set, k, v]", "[ping]");
        expect("set \"a b\\x41\\n\\\"\\xZ\" 'it\\'s \\n' \"\" x\"y z\"\r\n", "[set, a bA\n\"xZ, it's \\n, , xy z]");
    }

    @Test
    void refusesWhatIsMalformed() {
        expect("ping\n*x\r\n", "[ping]", PROTOCOL + "invalid multibulk length");
        expect("*1\n", PROTOCOL + "invalid multibulk length");
        expect("*1\r\n$-1\r\n", PROTOCOL + "invalid bulk length");
        expect("*1\r\n$1\r\nab\r\n", PROTOCOL + "invalid CRLF in request");
        expect("get \"a\n", PROTOCOL + "unbalanced quotes in request");
        expect("get 'a'b\n", PROTOCOL + "unbalanced quotes in request");
    }

    @Test
    void refusesNestingAndSizesPastTheLimits() {
        expect("*1\r\n".repeat(1000), PROTOCOL + "expected '$', got '*'");
        expect("*1048577\r\n", PROTOCOL + "invalid multibulk length");
        expect("*1\r\n$268435457\r\n", PROTOCOL + "invalid bulk length");
        expect("x".repeat(65_537), PROTOCOL + "too big inline request");
        assertEquals(List.of(PROTOCOL + "unauthenticated multibulk length"), parse("*11\r\n", false, () -> 9));
        assertEquals(List.of(PROTOCOL + "unauthenticated bulk length"), parse("*1\r\n$16385\r\n", false, () -> 9));
        assertEquals(List.of(PROTOCOL + "too big inline request"), parse("x".repeat(16_385), false, () -> 999));
    }

    @Test
    void memoryFollowsWhatHasComeAndNotWhatIsAnnounced() {
        ClientMemory.Share memory = new ClientMemory(1 << 30).open(() -> {}).newShare();
        RequestParser parser = new RequestParser(memory);
        assertNull(parser.next(ByteBuffer.wrap("*1048576\r\n$268435456\r\nab".getBytes(ISO_8859_1)), true));
        assertNull(parser.next(ByteBuffer.allocate(100_000), true));
        assertTrue(memory.bytes() > 100_000 && memory.bytes() < 300_000, () -> memory.bytes() + " bytes");
    }

    @Test
    void fuzzedInputEndsInRequestsOrAProtocolErrorHoweverItIsCut() {
        Random random = new Random(Long.getLong("basalt.seed", 1));
        int rounds = Boolean.getBoolean("basalt.long") ? 20_000_000 : 50_000;
        int refused = 0;
        for (int round = 0; round < rounds; round++) {
            String text = mutated(random);
            boolean authenticated = random.nextBoolean();
            List<String> whole = parse(text, authenticated, () -> Integer.MAX_VALUE);
            assertEquals(whole, parse(text, authenticated, () -> 1 + random.nextInt(7)), text);
            if (!whole.isEmpty() && !whole.getLast().startsWith("[")) {
                assertTrue(whole.getLast().startsWith(PROTOCOL), text);
                refused++;
            }
        }
        assertTrue(refused > rounds / 10 && refused < rounds * 0.9, refused + " were refused");
    }
}
