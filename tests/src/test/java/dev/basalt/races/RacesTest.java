package dev.basalt.races;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.Harness;
import dev.basalt.jvm.ChildJvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openjdk.jcstress.Main;
import org.openjdk.jcstress.infra.Status;
import org.openjdk.jcstress.infra.collectors.DiskReadCollector;
import org.openjdk.jcstress.infra.collectors.InProcessCollector;
import org.openjdk.jcstress.infra.collectors.TestResult;
import org.openjdk.jcstress.infra.runners.TestList;

/** Runs this package's jcstress tests, which need two processors. */
class RacesTest {
    @Test
    void everyRaceIsRunAndNoneHasAForbiddenOutcome(@TempDir Path directory) throws Exception {
        // Short strides keep the actors in step, and keep few stores open at a time.
        List<String> args = new ArrayList<>(List.of(
                "-m quick -sc false -f 1 -fsm 1 -af NONE -pth false -strideSize 1 -strideCount 8 -spinStyle THREAD_YIELD"
                        .split(" ")));
        args.addAll(List.of("-iters", "" + Harness.scaled(1, 10), "-time", "" + Harness.scaled(500, 3000)));
        args.addAll(List.of(
                "-jvmArgs",
                "-XX:+UseSerialGC --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow"));
        String output =
                ChildJvm.run(directory, Main.class, List.of("-XX:TieredStopAtLevel=1"), args.toArray(String[]::new));

        Set<String> passed = new TreeSet<>();
        for (TestResult result : results(directory)) {
            assertEquals(Status.NORMAL, result.status(), output);
            assertTrue(result.grading().isPassed, output);
            assertTrue(result.getTotalCount() > 0, output);
            passed.add(result.getName());
            System.out.println(result.getName() + ": " + result.getTotalCount() + " runs, " + result.getStateKeys());
        }
        assertFalse(passed.isEmpty(), output);
        assertEquals(new TreeSet<>(TestList.tests()), passed, output);
    }

    private static Collection<TestResult> results(Path directory) throws IOException, ClassNotFoundException {
        InProcessCollector results = new InProcessCollector();
        try (Stream<Path> files = Files.list(directory)) {
            for (Path file :
                    files.filter(path -> path.toString().endsWith(".bin.gz")).toList()) {
                DiskReadCollector reader = new DiskReadCollector(file.toString(), results);
                reader.dump();
                reader.close();
            }
        }
        return results.getTestResults();
    }
}
