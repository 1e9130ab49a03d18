package dev.basalt.sql;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.Basalt;
import dev.basalt.Durability;
import dev.basalt.Options;
import dev.basalt.sql.model.StatementException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the examples of the SQL reference, and compares each result with the comments that follow it. */
class ManualTest {
    private static final Pattern BLOCK = Pattern.compile("(?s)```sql\n(.*?)```");
    private static final Pattern EXAMPLE = Pattern.compile("([^;]+);\n((?:-- .*\n)*)");

    @Test
    void theExamplesGiveWhatTheManualShows(@TempDir Path directory) throws IOException {
        String manual = Files.readString(Path.of(System.getProperty("basalt.project", ".."), "docs", "sql.md"));
        List<MatchResult> examples = BLOCK.matcher(manual)
                .results()
                .flatMap(block -> EXAMPLE.matcher(block.group(1)).results())
                .toList();
        assertTrue(examples.size() > 10);
        try (Basalt store = Basalt.open(directory, Options.defaults().withDurability(Durability.BUFFERED));
                Session session = new Session(store)) {
            store.table("kv");
            for (MatchResult example : examples) {
                assertEquals(
                        example.group(2)
                                .lines()
                                .map(line -> line.substring("-- ".length()))
                                .toList(),
                        outcome(session, example.group(1)),
                        example.group(1));
            }
        }
    }

    private static List<String> outcome(Session session, String statement) {
        try {
            return SqlFixture.lines(session, statement);
        } catch (StatementException e) {
            return List.of(e.getMessage());
        }
    }
}
