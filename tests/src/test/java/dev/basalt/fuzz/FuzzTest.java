package dev.basalt.fuzz;

import static org.junit.jupiter.api.Assertions.assertTrue;

import com.code_intelligence.jazzer.Jazzer;
import dev.basalt.Harness;
import dev.basalt.jvm.ChildJvm;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs Jazzer on each format. A failure shows the input in Base64; nothing is written outside a temporary directory. */
class FuzzTest {
    private static final Pattern LIBRARIES = Pattern.compile(
            "basalt|jazzer|junit|opentest4j|guava|failureaccess|zstd|jackson-core|chronicle|posix|slf4j");

    @TempDir
    Path directory;

    @Test
    void aMalformedLogIsReadOrReportedAsDamage() throws Exception {
        fuzz(Targets.Log.class, 100);
    }

    @Test
    void aMalformedManifestIsReadOrReportedAsDamage() throws Exception {
        fuzz(Targets.Manifest.class, 150);
    }

    @Test
    void aMalformedSSTableIsReadOrReportedAsDamage() throws Exception {
        fuzz(Targets.Rows.class, 3000);
    }

    @Test
    void aMalformedStripeFileIsReadOrReportedAsDamage() throws Exception {
        fuzz(Targets.Stripes.class, 500);
    }

    /** Without these, the fuzzer would spend a short run on inputs too small to hold two edits. */
    private Path startingInputs() throws IOException {
        Path corpus = Files.createDirectory(directory.resolve("corpus"));
        Random random = new Random(Harness.seed());
        for (int length = 6; length <= 48; length += 3) {
            byte[] input = new byte[length];
            random.nextBytes(input);
            Files.write(corpus.resolve("input" + length), input);
        }
        return corpus;
    }

    /** Jazzer reads every class that it can find before it starts, so it is shown only what the store needs. */
    private static String classPath() {
        return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .map(File::new)
                .filter(entry -> entry.isDirectory()
                        || LIBRARIES.matcher(entry.getName()).lookingAt())
                .map(File::getPath)
                .collect(Collectors.joining(File.pathSeparator));
    }

    private void fuzz(Class<?> target, int quickRuns) throws IOException, InterruptedException {
        // The files are a few kilobytes, so a reader that fills this heap has believed a length.
        List<String> flags = List.of(
                "-Xmx128m",
                "--class-path=" + classPath(),
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=" + Harness.scaled(1, 4),
                "-XX:+EnableDynamicAgentLoading",
                "-Djava.io.tmpdir=" + directory);
        String output = ChildJvm.run(
                directory,
                Jazzer.class,
                flags,
                "--target_class=" + target.getName(),
                "--custom_hooks=" + BlindChecksums.class.getName(),
                "--custom_hook_includes=dev.basalt.**",
                "--instrumentation_includes=dev.basalt.**",
                "--instrumentation_excludes=dev.basalt.fuzz.**:dev.basalt.core.testing.**",
                "-seed=" + Harness.seed(),
                "-runs=" + Harness.scaled(quickRuns, Integer.MAX_VALUE),
                "-max_total_time=180",
                "-max_len=96",
                "-timeout=60",
                // A child inherits its parent's peak of memory, which says nothing of it. The small heap is its bound.
                "-rss_limit_mb=0",
                startingInputs().toString());
        assertTrue(Pattern.compile("Done [1-9]\\d+ runs").matcher(output).find(), output);
    }
}
