package dev.basalt.bench.suite;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** What the kernel knows of this process and its files. */
public final class Linux {
    private Linux() {}

    /** A counter of {@code /proc/self/io}, which covers every thread and mapped files too. */
    static long ioBytes(String counter) {
        return field("io", counter);
    }

    /** A size from {@code /proc/self/status}. */
    public static long memoryBytes(String name) {
        return field("status", name) << 10;
    }

    private static long field(String file, String name) {
        try (Stream<String> lines = Files.lines(Path.of("/proc/self", file))) {
            String line = lines.filter(each -> each.startsWith(name + ":"))
                    .findFirst()
                    .orElseThrow();
            return Long.parseLong(line.replaceAll("\\D", ""));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static List<Path> files(Path directory) throws IOException {
        try (Stream<Path> all = Files.walk(directory)) {
            return all.filter(Files::isRegularFile).toList();
        }
    }

    /** Drops a closed store's files from the page cache, and nothing else. */
    static void evict(Path directory) throws IOException, InterruptedException {
        for (Path file : files(directory)) {
            // GNU dd's way to say fdatasync, then posix_fadvise(DONTNEED), of a whole file.
            Process dd = new ProcessBuilder(
                            "dd", "of=" + file, "oflag=nocache", "conv=notrunc,fdatasync", "count=0", "status=none")
                    .inheritIO()
                    .start();
            if (dd.waitFor() != 0) {
                throw new IOException("dd could not evict " + file);
            }
        }
    }
}
