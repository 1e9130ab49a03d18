package dev.basalt.bench.suite;

import dev.basalt.bench.result.Measurement;
import dev.basalt.bench.result.Target;
import dev.basalt.bench.result.Unit;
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
        return field(ProcessHandle.current(), "io", counter);
    }

    /** A size from the process's {@code status}. */
    public static long memoryBytes(ProcessHandle process, String name) {
        return field(process, "status", name) << 10;
    }

    /** The process's peak memory without mapped files, which the caller has sampled, and with them. */
    public static List<Measurement> memoryFigures(ProcessHandle process, long peakAnonymousBytes) {
        return List.of(
                memory("peak memory", peakAnonymousBytes),
                memory("peak memory, with mapped files", memoryBytes(process, "VmHWM")));
    }

    private static Measurement memory(String title, long bytes) {
        return new Measurement(title, Unit.MEBIBYTES, Target.NONE, bytes / Suite.MEBIBYTE);
    }

    private static long field(ProcessHandle process, String file, String name) {
        try (Stream<String> lines = Files.lines(Path.of("/proc", String.valueOf(process.pid()), file))) {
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
