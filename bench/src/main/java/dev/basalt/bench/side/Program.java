package dev.basalt.bench.side;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A program on the PATH that the server's suites need. */
public enum Program {
    VALKEY_BENCHMARK("valkey-benchmark"),
    VALKEY_CLI("valkey-cli"),
    VALKEY_SERVER("valkey-server"),
    KVROCKS("kvrocks");

    private final String command;

    Program(String command) {
        this.command = command;
    }

    public static List<Program> missing() {
        return Stream.of(values()).filter(program -> !program.isInstalled()).toList();
    }

    private boolean isInstalled() {
        return Stream.of(System.getenv("PATH").split(File.pathSeparator))
                .anyMatch(directory -> Files.isExecutable(Path.of(directory, command)));
    }

    /** {@code arguments} are set apart by spaces, and {@code more} are taken as they are. */
    ProcessBuilder with(String arguments, String... more) {
        List<String> words = Stream.concat(Stream.of((command + " " + arguments).split(" ", -1)), Stream.of(more))
                .toList();
        return new ProcessBuilder(words).redirectErrorStream(true);
    }

    /** The output of a client that must succeed. */
    public List<String> run(int port, String arguments) throws IOException, InterruptedException {
        Process process = with("-h 127.0.0.1 -p " + port + " " + arguments).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.waitFor() != 0) {
            throw new IOException(command + " " + arguments + " failed: " + output);
        }
        return output.lines().toList();
    }

    @Override
    public String toString() {
        return command;
    }
}
