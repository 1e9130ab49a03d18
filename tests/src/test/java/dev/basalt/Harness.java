package dev.basalt;

import dev.basalt.core.io.Directory;
import dev.basalt.report.VerifyReport;
import dev.basalt.store.Settings;
import dev.basalt.store.Verifier;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** What the tests that cross modules share: the store on a simulated disk, seeds, sizes and child JVMs. */
public final class Harness {
    private Harness() {}

    public static Basalt open(Directory directory, Settings settings) {
        return Basalt.open(directory, settings);
    }

    public static VerifyReport verify(Directory directory) {
        return Verifier.verify(directory);
    }

    /** Fixed, unless {@code -Dbasalt.seed=N} gives another. */
    public static long seed() {
        return Long.getLong("basalt.seed", 1);
    }

    /** How much to do: {@code full} under {@code -Dbasalt.long}. */
    public static int scaled(int quick, int full) {
        return Boolean.getBoolean("basalt.long") ? full : quick;
    }

    /** A JVM like this one, with the same class path unless the flags give another. */
    public static ProcessBuilder childJvm(Class<?> main, List<String> jvmFlags, String... args) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of("--enable-native-access=ALL-UNNAMED", "--sun-misc-unsafe-memory-access=allow"));
        command.addAll(List.of("-cp", System.getProperty("java.class.path")));
        command.addAll(jvmFlags);
        command.add(main.getName());
        command.addAll(List.of(args));
        return new ProcessBuilder(command);
    }
}
