package dev.basalt.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Other people's programs. A test is skipped without them, unless {@code BASALT_REQUIRE_PROGRAMS} is set. */
final class Programs {
    private Programs() {}

    static String find(String name) {
        return first(onPath(name), name + " is not on the PATH");
    }

    static String pythonWithRedis() throws IOException, InterruptedException {
        for (String python : onPath("python3")) {
            if (new ProcessBuilder(python, "-c", "import redis").start().waitFor() == 0) {
                return python;
            }
        }
        return first(List.of(), "no python3 on the PATH has redis-py");
    }

    private static List<String> onPath(String name) {
        return Stream.of(System.getenv("PATH").split(File.pathSeparator))
                .map(directory -> Path.of(directory, name))
                .filter(Files::isExecutable)
                .map(Path::toString)
                .toList();
    }

    private static String first(List<String> found, String reason) {
        assertTrue(!found.isEmpty() || System.getenv("BASALT_REQUIRE_PROGRAMS") == null, reason);
        assumeTrue(!found.isEmpty(), reason);
        return found.getFirst();
    }

    /** The output of a program that must succeed, and that reads its input before it writes much. */
    static String run(String input, List<String> command) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        try {
            try (OutputStream in = process.getOutputStream()) {
                in.write(input.getBytes(UTF_8));
            }
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            assertEquals(0, process.waitFor(), output);
            return output;
        } finally {
            process.destroyForcibly();
        }
    }

    /** Reads a program's output up to and including the given text. */
    static String readUntil(Process process, String text) throws IOException {
        StringBuilder output = new StringBuilder();
        while (output.indexOf(text, Math.max(0, output.length() - text.length())) < 0) {
            int b = process.getInputStream().read();
            assertTrue(b >= 0, () -> "the program ended without saying " + text + ":\n" + output);
            output.append((char) b);
        }
        return output.toString();
    }
}
