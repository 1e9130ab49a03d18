package dev.basalt.examples.events;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.Basalt;
import dev.basalt.server.Server;
import dev.basalt.server.ServerOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EventsTest {
    @Test
    void fieldsGiveTheSameAnswerAsRowsAndAsColumns(@TempDir Path directory) throws IOException {
        try (Basalt db = Basalt.open(directory);
                Server server = Server.start(db, ServerOptions.defaults().withPort(0))) {
            List<String> printed = new ArrayList<>();
            Events.run(server.address().getPort(), printed::add);

            String slow = "[[/, 1005, 999], [/search, 663, 999], [/cart, 332, 998]]";
            assertEquals(
                    List.of(
                            "Before: []",
                            "As rows: " + slow,
                            "As columns: " + slow,
                            "Still a string: {\"page\": \"/\", \"user\": 42, \"timing\": {\"millis\": 554}}"),
                    printed);
            assertTrue(db.inspect("kv").columns().stream()
                    .flatMap(column -> column.paths().stream())
                    .anyMatch(path -> path.name().equals("$.timing.millis")));
        }
    }
}
