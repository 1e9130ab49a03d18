package dev.basalt.examples.sessions;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.basalt.Basalt;
import dev.basalt.Options;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SessionsTest {
    @TempDir
    Path directory;

    private volatile Instant now = Instant.parse("2030-01-01T00:00:00Z");

    @Test
    void aSessionLastsUntilItLiesIdle() {
        try (Basalt db = Basalt.open(directory, Options.defaults().withClock(() -> now))) {
            Sessions sessions = new Sessions(db, Duration.ofMinutes(30));
            String busy = sessions.logIn("ada");
            String idle = sessions.logIn("ada");
            now = now.plus(Duration.ofMinutes(29));
            assertEquals(Optional.of("ada"), sessions.visit(busy));
            now = now.plus(Duration.ofMinutes(29));
            assertEquals(Optional.of("ada"), sessions.visit(busy));
            assertEquals(Optional.empty(), sessions.visit(idle));
            now = now.plus(Duration.ofMinutes(30));
            assertEquals(Optional.empty(), sessions.visit(busy));
        }
    }

    @Test
    void loggingOutEndsEverySessionOfThatUserAndNoOther() {
        String phone = run("login", "ada");
        String laptop = run("login", "ada");
        String other = run("login", "grace");
        assertEquals("ada", run("visit", phone));
        run("logout", "ada");
        assertEquals("No such session", run("visit", phone));
        assertEquals("No such session", run("visit", laptop));
        assertEquals("grace", run("visit", other));
    }

    private String run(String command, String argument) {
        PrintStream original = System.out;
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        System.setOut(new PrintStream(printed, true, UTF_8));
        try {
            Main.main(new String[] {directory.toString(), command, argument});
        } finally {
            System.setOut(original);
        }
        return printed.toString(UTF_8).strip();
    }
}
