package dev.basalt.jvm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.fail;

import dev.basalt.Harness;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** A child JVM whose output goes to a file, and which does not outlive the test, even one that times out. */
public final class ChildJvm implements AutoCloseable {
    private static final int SHOWN_CHARS = 12_000;

    private final Path log;
    private final Process process;

    /** The child runs in {@code directory}, so whatever it drops goes with the test's other files. */
    public ChildJvm(Path directory, Class<?> main, List<String> jvmFlags, String... args) throws IOException {
        log = Files.createTempFile(directory, main.getSimpleName(), ".out");
        process = Harness.childJvm(main, jvmFlags, args)
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
    }

    /** Returns the output of a child that must succeed. */
    public static String run(Path directory, Class<?> main, List<String> jvmFlags, String... args)
            throws IOException, InterruptedException {
        try (ChildJvm child = new ChildJvm(directory, main, jvmFlags, args)) {
            if (child.process.waitFor() != 0) {
                child.failWithOutput();
            }
            return child.output();
        }
    }

    /** As {@link #run}, for a child whose last line is its answer. Libraries may print before it. */
    static String answer(Path directory, Class<?> main, List<String> jvmFlags, String... args)
            throws IOException, InterruptedException {
        return run(directory, main, jvmFlags, args).lines().toList().getLast();
    }

    void awaitOutput(String text) throws IOException, InterruptedException {
        while (!output().contains(text)) {
            if (process.waitFor(Duration.ofMillis(20))) {
                failWithOutput();
            }
        }
    }

    private String output() throws IOException {
        return new String(Files.readAllBytes(log), UTF_8);
    }

    private void failWithOutput() throws IOException {
        String output = output();
        fail("the child exited with " + process.exitValue() + ":\n"
                + output.substring(Math.max(0, output.length() - SHOWN_CHARS)));
    }

    /** Kills the child, with no chance to clean up. */
    @Override
    public void close() {
        List<ProcessHandle> descendants = process.descendants().toList();
        process.destroyForcibly().onExit().join();
        descendants.forEach(ProcessHandle::destroyForcibly);
    }
}
