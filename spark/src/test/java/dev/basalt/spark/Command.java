package dev.basalt.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;

/** Runs a program to its end. */
final class Command {
    private Command() {}

    /** Both of its streams. It must succeed. */
    static String output(ProcessBuilder program) throws IOException, InterruptedException {
        program.environment().put("JAVA_HOME", System.getProperty("java.home"));
        Process process = program.redirectErrorStream(true).start();
        try {
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            if (process.waitFor() != 0) {
                throw new IOException(output);
            }
            return output;
        } finally {
            process.destroy();
        }
    }
}
