package dev.basalt.server;

import static dev.basalt.server.Wire.assertError;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.lettuce.core.RedisClient;
import io.lettuce.core.ScanIterator;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.sync.RedisCommands;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.AbstractTransaction;
import redis.clients.jedis.ScanIteration;
import redis.clients.jedis.params.SetParams;

/** Real clients, with their default settings. */
class ClientsTest {
    private static final Set<String> KEYS =
            IntStream.range(0, 5000).mapToObj(i -> "key:" + i).collect(Collectors.toSet());

    @AutoClose
    private final Rig rig = new Rig();

    private final Wire wire = rig.connect();

    ClientsTest() throws IOException {
        wire.expect("+OK", "MSET " + String.join(" v ", KEYS) + " v");
    }

    @Test
    void aDriversGreetingInOneWriteGetsSixGoodReplies() {
        wire.send(
                "HELLO 3",
                "CLIENT SETINFO LIB-NAME x",
                "CLIENT SETINFO LIB-VER 1",
                "CLIENT SETNAME me",
                "SELECT 0",
                "PING");
        assertEquals(
                "%[server, basalt, version, 7.2.0, proto, :3, id, :1, mode, standalone, role, master, modules, []]"
                        + " | +OK | +OK | +OK | +OK | +PONG",
                wire.read(6));
        assertError("unknown subcommand 'TRACKING'. Try CLIENT HELP.", wire.call("CLIENT", "TRACKING", "ON"));
        wire.expect("_ | %[] | me", "GET none", "HGETALL none", "CLIENT GETNAME");
        assertTrue(wire.ask("CLIENT LIST").matches("=txt:id=1 addr=.* name=me .* resp=3 lib-name=x lib-ver=1\n"));
        assertError("unknown command 'LPUSH'", wire.call("LPUSH", "list", "v"));
    }

    @Test
    void commandsDescribeTheirArityAndKeys() {
        wire.expect(
                "[[mset, :-3, [+write], :1, :-1, :2, [], [], [], []], [copy, :-3, [+write], :1, :2, :1, [], [], [], []], $-1]",
                "COMMAND INFO MSET copy none");
        assertEquals(":" + wire.call("COMMAND", "DOCS").items().size() / 2, wire.ask("COMMAND COUNT"));
    }

    @Test
    void jedis() {
        try (var jedis = redis.clients.jedis.RedisClient.create(URI.create("redis://127.0.0.1:" + rig.port()))) {
            Set<String> seen = new HashSet<>();
            for (ScanIteration pages = jedis.scanIteration(100, "*"); !pages.isIterationCompleted(); ) {
                seen.addAll(pages.nextBatchList());
                jedis.getPool().clear();
            }
            assertEquals(KEYS, seen);
            assertEquals("OK", jedis.set("k", "é", SetParams.setParams().nx().ex(100)));
            assertEquals("é", jedis.get("k"));
            assertEquals(1, jedis.hset("h", "f", "v"));
            assertEquals(Map.of("f", "v"), jedis.hgetAll("h"));
            try (AbstractTransaction transaction = jedis.multi()) {
                transaction.incr("n");
                transaction.incrByFloat("n", 0.5);
                assertEquals(List.of(1L, 1.5), transaction.exec());
            }
        }
    }

    @Test
    void lettuce() throws IOException {
        try (Server locked = Server.start(rig.db, Rig.ANY_PORT.withPassword("sesame"))) {
            RedisClient client = RedisClient.create(
                    "redis://sesame@127.0.0.1:" + locked.address().getPort());
            try (StatefulRedisConnection<String, String> first = client.connect();
                    StatefulRedisConnection<String, String> second = client.connect()) {
                RedisCommands<String, String> redis = first.sync();
                assertEquals(KEYS, ScanIterator.scan(redis).stream().collect(Collectors.toSet()));
                assertFalse(second.sync().scan(redis.scan()).getKeys().contains("key:0"));
                assertEquals("OK", redis.set("k", "é"));
                assertEquals("é", redis.get("k"));
                assertEquals(true, redis.hset("h", "f", "v"));
                assertEquals(Map.of("f", "v"), redis.hgetall("h"));
                assertTrue(redis.clientInfo().contains("resp=3 lib-name=Lettuce"));
                redis.watch("k");
                second.sync().append("k", "!");
                redis.multi();
                redis.del("k");
                assertTrue(redis.exec().wasDiscarded());
            } finally {
                client.shutdown(Duration.ZERO, Duration.ofSeconds(10));
            }
        }
    }

    private String cli(String input, String arguments) throws Exception {
        Stream<String> program = Stream.of(Programs.find("redis-cli"), "-p", String.valueOf(rig.port()));
        return Programs.run(
                input, Stream.concat(program, Stream.of(arguments.split(" "))).toList());
    }

    @ParameterizedTest
    @ValueSource(strings = {"-2", "-3"})
    void redisCli(String protocol) throws Exception {
        assertEquals(KEYS, cli("", protocol + " --scan").lines().collect(Collectors.toSet()));
        assertEquals("OK\nv\n", cli("SET k v\nGET k\n", protocol + " -n 1"));
    }

    @Test
    void redisCliPipe() throws Exception {
        String output = cli(Wire.encode("INCR", "n").repeat(20_000) + "INCR n\r\n", "--pipe");
        assertTrue(output.contains("errors: 0, replies: 20001"), output);
        wire.expect("20001", "GET n");
    }

    @Test
    void redisCliAtATerminal() throws Exception {
        String command = "stty cols 120 rows 40; exec '" + Programs.find("redis-cli") + "' -p " + rig.port();
        ProcessBuilder terminal = new ProcessBuilder(Programs.find("script"), "-qec", command, "/dev/null");
        terminal.environment().putAll(Map.of("TERM", "xterm", "REDISCLI_HISTFILE", "/dev/null", "SHELL", "/bin/sh"));
        Process process = terminal.redirectErrorStream(true).start();
        try {
            String prompt = "127.0.0.1:" + rig.port() + "> ";
            Programs.readUntil(process, prompt);
            type(process, "PING\r");
            Programs.readUntil(process, "PONG");
            Programs.readUntil(process, prompt);
            type(process, "help range\r");
            Programs.readUntil(process, "[FROM key] [TO key]");
            Programs.readUntil(process, prompt);
            type(process, "quit\r");
            assertEquals(0, process.waitFor());
        } finally {
            process.destroyForcibly();
        }
    }

    private static void type(Process process, String keys) throws IOException {
        process.getOutputStream().write(keys.getBytes(UTF_8));
        process.getOutputStream().flush();
    }

    @Test
    void redisPy() throws Exception {
        String script = """
                import redis, sys
                r = redis.Redis(host="127.0.0.1", port=int(sys.argv[1]), client_name="py")
                seen = set()
                for key in r.scan_iter(count=200):
                    seen.add(key)
                    r.connection_pool.disconnect()
                print(len(seen), r.set("k", "v", ex=100), r.get("k"), r.ttl("k") > 0, r.client_getname())
                print(r.hset("h", mapping={"a": 1, "b": 2}), r.hgetall("h"), list(r.hscan_iter("h", count=1)))
                print(r.pipeline().incr("n").incrbyfloat("n", 0.5).execute())
                print(r.transaction(lambda p: (p.get("k"), p.multi(), p.delete("k")), "k"))
                print(r.info()["role"], r.config_get("databases"), r.command()["get"]["arity"], r.client_info()["name"])
                print(r.execute_command("RANGE", "PREFIX", "key:10", "LIMIT", 1))
                """;
        assertEquals("""
                5000 True b'v' True py
                2 {b'a': b'1', b'b': b'2'} [(b'a', b'1'), (b'b', b'2')]
                [1, 1.5]
                [1]
                master {'databases': '16'} 2 py
                [b'key:10', [b'key:10', b'v']]
                """, Programs.run(script, List.of(Programs.pythonWithRedis(), "-", String.valueOf(rig.port()))));
    }
}
