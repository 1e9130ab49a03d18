package dev.basalt.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayOutputStream;
import java.util.Arrays;

/** What one command printed, and its exit status. */
record Run(int status, String out, String err) {
    static Run of(Object... args) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        int status = Main.run(
                new Output(out, err, false),
                Arrays.stream(args).map(String::valueOf).toArray(String[]::new));
        return new Run(status, out.toString(UTF_8), err.toString(UTF_8));
    }

    /** The results of a command that must succeed with nothing on standard error. */
    static String ok(Object... args) {
        Run run = of(args);
        assertEquals("", run.err);
        assertEquals(0, run.status);
        return run.out;
    }

    /** Checks that the command failed with one line that says all these things. */
    void failsSaying(String... parts) {
        assertNotEquals(0, status, out);
        assertEquals(1, err.lines().count(), err);
        assertFalse(err.contains("Exception"), err);
        assertContains(err, parts);
    }

    static void assertContains(String text, String... parts) {
        for (String part : parts) {
            assertTrue(text.contains(part), () -> part + " is missing from:\n" + text);
        }
    }
}
