package dev.basalt.examples.events;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Pipeline;
import redis.clients.jedis.params.SetParams;
import redis.clients.jedis.util.SafeEncoder;

/** Writes page views as JSON with a plain Redis client, and then asks about their fields. It declares no schema. */
public final class Events {
    private static final int VIEWS = 20_000;
    private static final List<String> PAGES = List.of("/", "/search", "/cart", "/", "/search", "/");
    private static final SetParams FOR_A_WEEK =
            SetParams.setParams().ex(Duration.ofDays(7).toSeconds());
    private static final String SLOW_VIEWS = """
            SELECT value ->> 'page', count(*), max(JSON_VALUE(value, '$.timing.millis' RETURNING BIGINT))
            FROM kv
            WHERE key LIKE 'view:%' AND JSON_VALUE(value, '$.timing.millis' RETURNING BIGINT) >= ?
            GROUP BY 1 ORDER BY 2 DESC
            """;

    /** A server's first query loads its SQL planner, which can outlast the two seconds that Jedis allows. */
    private static final int TIMEOUT_MILLIS = 60_000;

    private Events() {}

    public static void main(String[] args) {
        if (args.length != 1 || !args[0].matches("\\d{1,5}")) {
            System.err.println("Usage: java -jar events.jar PORT, where `basalt serve` listens on this machine");
            System.exit(2);
        }
        run(Integer.parseInt(args[0]), System.out::println);
    }

    static void run(int port, Consumer<String> out) {
        try (Jedis redis = new Jedis("127.0.0.1", port, TIMEOUT_MILLIS)) {
            // Asked first, so that a server which is not Basalt refuses before anything is written to it.
            out.accept("Before: " + slowViews(redis, 900));
            write(redis);
            out.accept("As rows: " + slowViews(redis, 900));

            // Left alone, this happens once the keys have stopped changing. Each field becomes a column.
            redis.sendCommand(() -> "BASALT".getBytes(UTF_8), "COOL");
            out.accept("As columns: " + slowViews(redis, 900));
            out.accept("Still a string: " + redis.get("view:00042"));
        }
    }

    private static void write(Jedis redis) {
        try (Pipeline pipeline = redis.pipelined()) {
            for (int i = 0; i < VIEWS; i++) {
                String view = """
                        {"page": "%s", "user": %d, "timing": {"millis": %d}}\
                        """.formatted(PAGES.get(i % PAGES.size()), i % 97, i * 37 % 1000);
                pipeline.set("view:%05d".formatted(i), view, FOR_A_WEEK);
            }
        }
    }

    /** For each page, how many views took at least so long, and the longest. */
    private static Object slowViews(Jedis redis, int millis) {
        Object reply = redis.sendCommand(() -> "SQL".getBytes(UTF_8), SLOW_VIEWS, Integer.toString(millis));
        // The reply is: columns, their names, types, their types, rows, the rows.
        return SafeEncoder.encodeObject(((List<?>) reply).getLast());
    }
}
