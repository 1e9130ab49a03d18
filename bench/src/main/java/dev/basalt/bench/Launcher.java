package dev.basalt.bench;

import dev.basalt.bench.result.Measurement;
import dev.basalt.bench.side.Side;
import dev.basalt.bench.suite.Suite;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Runs each trial in a JVM and a directory of its own. */
record Launcher(Path scratchRoot, List<String> jvmOptions, long phaseNanos) {
    /** The same for every side. The opened packages and the property are for lmdbjava's quickest path. */
    private static final List<String> JVM_FLAGS = List.of(
            "--enable-native-access=ALL-UNNAMED",
            "--sun-misc-unsafe-memory-access=allow",
            "--add-opens=java.base/java.nio=ALL-UNNAMED",
            "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
            "-Dlmdbjava.disable.checks=true");

    List<Measurement> run(Suite suite, Side side, int entries, double pacedPutsPerSecond)
            throws IOException, InterruptedException {
        Path scratch = Files.createTempDirectory(Files.createDirectories(scratchRoot), suite + "-" + side);
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(JVM_FLAGS);
        command.addAll(suite.jvmOptions());
        command.addAll(jvmOptions);
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), TrialMain.class.getName()));
        Stream.of(suite.name(), side.name(), scratch, entries, phaseNanos, pacedPutsPerSecond)
                .map(String::valueOf)
                .forEach(command::add);

        Process trial = new ProcessBuilder(command).redirectErrorStream(true).start();
        Thread onInterrupt = new Thread(() -> cleanUp(trial, scratch));
        Runtime.getRuntime().addShutdownHook(onInterrupt);
        try {
            trial.getInputStream().transferTo(System.err);
            if (trial.waitFor() != 0) {
                throw new IOException("suite " + suite + " failed on " + side.title());
            }
            return Files.readAllLines(scratch.resolve(TrialMain.OUTPUT_FILE)).stream()
                    .map(Measurement::parse)
                    .toList();
        } finally {
            Runtime.getRuntime().removeShutdownHook(onInterrupt);
            cleanUp(trial, scratch);
        }
    }

    private static void cleanUp(Process trial, Path scratch) {
        trial.destroyForcibly().onExit().join();
        try {
            TrialMain.delete(scratch);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
