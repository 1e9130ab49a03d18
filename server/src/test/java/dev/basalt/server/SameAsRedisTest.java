package dev.basalt.server;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.collect.Lists;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Random pipelines from two clients, one in each protocol, get the replies that a real server gives. */
class SameAsRedisTest {
    private static final long CLOCK_SLACK_SECONDS = 600;

    private final Set<String> succeeded = new HashSet<>();

    @ParameterizedTest
    @ValueSource(strings = {"redis-server", "valkey-server"})
    void randomCommandsGetTheSameReplies(String program, @TempDir Path directory) throws Exception {
        String port = String.valueOf(freePort());
        Process peer = new ProcessBuilder(Programs.find(program), "--bind", "127.0.0.1", "--port", port, "--save", "")
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .start();
        try (Rig rig = new Rig()) {
            Programs.readUntil(peer, "Ready to accept connections");
            try (Wire two = new Wire(Integer.parseInt(port));
                    Wire three = new Wire(Integer.parseInt(port))) {
                Pair[] pairs = {new Pair(two, rig.connect()), new Pair(three, rig.connect())};
                pairs[1].theirs.ask("HELLO 3");
                pairs[1].ours.ask("HELLO 3");
                play(rig, pairs, program.equals("valkey-server"));
            }
        } finally {
            peer.destroyForcibly().waitFor();
        }
    }

    private static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    private void play(Rig rig, Pair[] pairs, boolean valkey) {
        Random random = new Random(Rig.seed() + (valkey ? 1000 : 0));
        RandomCommands[] commands = {new RandomCommands(random, valkey), new RandomCommands(random, valkey)};
        for (int round = 1; round <= Rig.scaled(3000, 200_000); round++) {
            int client = random.nextInt(2);
            pairs[client].compare(Stream.generate(commands[client]::next)
                    .limit(1 + random.nextInt(12))
                    .toList());
            if (round % 500 == 0) {
                List.<Runnable>of(rig.db::flush, rig.db::compact, rig.db::cool)
                        .get(round / 500 % 3)
                        .run();
            }
        }
        assertTrue(succeeded.size() > 60, () -> "only these commands ever succeeded: " + succeeded);
    }

    /** One client of each server. */
    private final class Pair {
        final Wire theirs;
        final Wire ours;
        private final List<List<String>> queued = new ArrayList<>();

        Pair(Wire theirs, Wire ours) {
            this.theirs = theirs;
            this.ours = ours;
        }

        void compare(List<List<String>> pipeline) {
            String bytes = pipeline.stream()
                    .map(words -> Wire.encode(words.toArray(String[]::new)))
                    .collect(Collectors.joining());
            theirs.write(bytes);
            ours.write(bytes);
            for (List<String> words : pipeline) {
                Resp expected = theirs.read();
                compare(words, expected, ours.read());
                if (expected.toString().equals("+QUEUED")) {
                    queued.add(words);
                } else if (words.getFirst().equals("multi") && expected.type() == '+') {
                    queued.clear();
                }
            }
        }

        private void compare(List<String> words, Resp expected, Resp actual) {
            String name = words.getFirst();
            if (expected.type() != '-' && !expected.text().equals("QUEUED")) {
                succeeded.add(name);
            }
            if (name.equals("exec") && expected.type() == '*' && actual.type() == '*') {
                assertEquals(expected.items().size(), actual.items().size());
                for (int i = 0; i < queued.size(); i++) {
                    compare(queued.get(i), expected.item(i), actual.item(i));
                }
            } else if (name.matches("p?(ttl|expiretime)") && isPositive(expected) && isPositive(actual)) {
                long slack = CLOCK_SLACK_SECONDS * (name.startsWith("p") ? 1000 : 1);
                long gap = Long.parseLong(expected.text()) - Long.parseLong(actual.text());
                assertTrue(Math.abs(gap) < slack, () -> words + " gave " + actual + ", not " + expected);
            } else if (!inOrder(words, expected).equals(inOrder(words, actual))) {
                throw new AssertionError(words + " gave " + actual + ", not " + expected + "; seed " + Rig.seed());
            }
        }
    }

    private static boolean isPositive(Resp reply) {
        return reply.type() == ':' && !reply.text().startsWith("-");
    }

    /** Sorts what Redis gives in no set order. */
    private static Resp inOrder(List<String> words, Resp reply) {
        if (reply.items().isEmpty()) {
            return reply;
        }
        return switch (words.getFirst()) {
            case "keys", "hkeys", "hvals", "hrandfield" -> sorted(reply, 1);
            case "hgetall" -> sorted(reply, 2);
            case "scan", "hscan" -> {
                int width = words.getFirst().equals("scan") || words.contains("novalues") ? 1 : 2;
                yield new Resp(reply.type(), "", List.of(reply.item(0), sorted(reply.item(1), width)));
            }
            default -> reply;
        };
    }

    private static Resp sorted(Resp reply, int width) {
        return new Resp(
                reply.type(),
                reply.text(),
                Lists.partition(reply.items(), width).stream()
                        .sorted(Comparator.comparing(Object::toString))
                        .flatMap(List::stream)
                        .toList());
    }
}
