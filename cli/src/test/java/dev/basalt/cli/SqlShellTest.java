package dev.basalt.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jline.terminal.Size;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** Types into the shell through a pseudo-terminal. */
@Timeout(60)
class SqlShellTest {
    private static final String PROMPT = "basalt> ";

    @TempDir
    Path temp;

    private final ByteArrayOutputStream screen = new ByteArrayOutputStream();
    private OutputStream keyboard;
    private Terminal terminal;
    private int seen;

    private Path history() {
        return temp.resolve("state/history");
    }

    private void inShell(Executable typing) throws Throwable {
        Pipe keys = Pipe.open();
        keyboard = Channels.newOutputStream(keys.sink());
        terminal = TerminalBuilder.builder()
                .system(false)
                .provider("ffm")
                .type("xterm")
                .size(Size.of(200, 50))
                .streams(Channels.newInputStream(keys.source()), screen)
                .build();
        try (SqlStore store = new SqlStore(temp.resolve("db"), null);
                Terminal _ = terminal;
                OutputStream _ = keyboard) {
            CompletableFuture<Void> shell = CompletableFuture.runAsync(
                    new SqlShell(store, Format.TABLE, terminal, history())::run,
                    Thread.ofPlatform().daemon()::start);
            expect(PROMPT);
            typing.execute();
            type("\\q\r");
            shell.get();
        }
    }

    private void type(String keys, String... replies) throws IOException, InterruptedException {
        keyboard.write(keys.getBytes(UTF_8));
        expect(replies);
    }

    private void expect(String... texts) throws InterruptedException {
        for (String text : texts) {
            for (int waits = 0; screen.toString(UTF_8).indexOf(text, seen) < 0; waits++) {
                assertTrue(
                        waits < 3000,
                        () -> text + " is missing from:\n"
                                + screen.toString(UTF_8).substring(seen));
                Thread.sleep(10);
            }
            seen = screen.toString(UTF_8).indexOf(text, seen) + text.length();
        }
    }

    @Test
    void statementsSpanLinesAndAreRememberedPrivately() throws Throwable {
        inShell(() -> {
            type("CREATE TABLE cities (name TEXT PRIMARY KEY);\r", "Done in", PROMPT);
            type("INSERT INTO cities\rVALUES ('a;\r!! \\b');\r", "Inserted 1 row", PROMPT);
            type("SELECT nme FROM cities;\r", "error: line 1, column 8", "^", PROMPT);
            type("SELECT * FROM cit\t;\r", "a;\\n!! \\b", "1 row in", PROMPT);
        });
        assertEquals("rw-------", PosixFilePermissions.toString(Files.getPosixFilePermissions(history())));
        inShell(() -> type("\020\020\r", "a;\\n!! \\b", PROMPT));
    }

    @Test
    void theShellHoldsTheLockOnlyInATransactionAndSeesOthersWrites() throws Throwable {
        Path store = temp.resolve("db");
        Run.ok("put", store, "kv", "a", "1");
        inShell(() -> {
            type("BEGIN; DELETE FROM kv;\r", "Deleted 1 row", "basalt*> ");
            Run.of("put", store, "kv", "b", "2").failsSaying("locked");
            type("ROLLBACK; SELECT * FROM kv;\r", "1 row in", PROMPT);
            type("SELECT * FROM kv;\r", "1 row in", PROMPT);
            Run.ok("put", store, "kv", "b", "2");
            type("SELECT * FROM kv;\r", "2 rows in", PROMPT);
        });
    }

    @Test
    void controlCStopsTheQueryAndNotTheShell() throws Throwable {
        String values = IntStream.range(0, 500).mapToObj(i -> "(" + i + ")").collect(Collectors.joining(","));
        Run.ok("sql", temp.resolve("db"), "CREATE TABLE t (n INT PRIMARY KEY); INSERT INTO t VALUES " + values);
        inShell(() -> {
            type("SELECT 1; SELECT max(a.n + b.n * c.n - d.n) FROM t a, t b, t c, t d;\r", "1 row in");
            // The kernel sends Ctrl-C's signal only to processes that this terminal controls, and there are none.
            terminal.raise(Terminal.Signal.INT);
            expect("cancelled", PROMPT);
            type("SELECT 6 * 7;\r", "42", PROMPT);
        });
    }
}
