package dev.basalt.examples.orders;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Runs the packaged jar, in which Basalt's libraries are loaded from nested jars. */
class OrderServiceTest {
    @TempDir
    Path directory;

    private final HttpClient http =
            HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();
    private Process service;
    private URI address;

    @BeforeEach
    void start() throws IOException, InterruptedException {
        Path log = directory.resolve("log");
        service = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-jar",
                        Path.of("target", "orders.jar").toAbsolutePath().toString(),
                        "--server.port=0")
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        Matcher started = Pattern.compile("Tomcat started on port (\\d+) ").matcher("");
        while (!started.reset(Files.readString(log)).find()) {
            if (service.waitFor(Duration.ofMillis(50))) {
                throw new AssertionError(Files.readString(log));
            }
        }
        address = URI.create("http://127.0.0.1:" + started.group(1));
    }

    @AfterEach
    void kill() {
        service.destroyForcibly().onExit().join();
        http.close();
    }

    @Test
    void racingBuyersGetExactlyTheStockAndTheirOrdersOutliveAKill() throws SQLException {
        assertEquals(json("[]"), get("/report"));
        assertEquals(200, order("ada", "mug", 3).join().statusCode());
        assertEquals(400, order("ada", "mug", -1).join().statusCode());
        assertEquals(409, order("ada", "teapot", 1).join().statusCode());

        List<CompletableFuture<HttpResponse<String>>> race =
                Stream.generate(() -> order("grace", "kettle", 1)).limit(16).toList();
        assertEquals(
                Map.of(200, 10L, 409, 6L),
                race.stream().collect(groupingBy(reply -> reply.join().statusCode(), counting())));

        assertEquals(10, get("/orders?customer=grace").size());
        assertEquals(22.5, get("/orders?customer=ada").get(0).get("total").doubleValue());
        assertEquals(json("""
                [{"item": "kettle", "sold": 10, "revenue": 399.00, "remaining": 0},
                 {"item": "mug", "sold": 3, "revenue": 22.50, "remaining": 197}]
                """), get("/report"));

        kill();
        try (Connection db = DriverManager.getConnection("jdbc:basalt:" + directory.resolve("orders-data"));
                Statement statement = db.createStatement()) {
            assertEquals("11", firstCell(statement, "SELECT count(*) FROM orders"));
            String plan = firstCell(statement, "EXPLAIN SELECT * FROM orders WHERE customer = 'ada'");
            assertTrue(plan.startsWith("Index orders_by_customer"), plan);
        }
    }

    private CompletableFuture<HttpResponse<String>> order(String customer, String item, int quantity) {
        String body = JsonMapper.shared().writeValueAsString(new Orders.Request(customer, item, quantity));
        return send(HttpRequest.newBuilder(address.resolve("/orders"))
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(body)));
    }

    private JsonNode get(String path) {
        return json(send(HttpRequest.newBuilder(address.resolve(path))).join().body());
    }

    private CompletableFuture<HttpResponse<String>> send(HttpRequest.Builder request) {
        return http.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString());
    }

    private static JsonNode json(String text) {
        return JsonMapper.shared().readTree(text);
    }

    private static String firstCell(Statement statement, String query) throws SQLException {
        try (ResultSet rows = statement.executeQuery(query)) {
            assertTrue(rows.next());
            return rows.getString(1);
        }
    }
}
