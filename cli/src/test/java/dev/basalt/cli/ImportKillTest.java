package dev.basalt.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import dev.basalt.Basalt;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An import as a process of its own, ended while it is staging files. */
class ImportKillTest {
    @TempDir
    Path temp;

    private Path db;
    private Process child;

    @BeforeEach
    void fill() throws IOException {
        db = temp.resolve("db");
        Run.ok("import", db, "t", Files.writeString(temp.resolve("old.csv"), "id,v\n1,old\n"), "--key", "id");
    }

    @AfterEach
    void stop() throws InterruptedException {
        child.destroyForcibly().waitFor();
    }

    private Set<String> files() {
        return Stream.of(db.toFile().list())
                .filter(name -> !name.endsWith(".wal"))
                .collect(Collectors.toSet());
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theTableStaysAsItWasAndNothingIsLeft(boolean killed) throws Exception {
        Set<String> before = files();
        child = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "--enable-native-access=ALL-UNNAMED",
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Main.class.getName(),
                        "import",
                        db.toString(),
                        "t",
                        "-",
                        "--format",
                        "csv",
                        "--replace",
                        "--key",
                        "id")
                .redirectErrorStream(true)
                .redirectOutput(temp.resolve("output").toFile())
                .start();
        try (Writer input = child.outputWriter()) {
            input.write("id,v\n");
            for (int i = 0; i < 600_000; i++) {
                input.write(i * 7919L % 600_011 + ",new\n");
            }
        }
        while (files().stream().noneMatch(name -> name.endsWith(".stripes") && !before.contains(name))) {
            assertFalse(child.waitFor(1, TimeUnit.MILLISECONDS), "the import ended before it staged a file");
        }
        (killed ? child.destroyForcibly() : destroy()).waitFor();
        assertEquals("id,v\n1,old\n", Run.ok("export", db, "t", "-"));
        if (killed) {
            assertNotEquals(before, files());
            Basalt.open(db).close();
        }
        assertEquals(before, files());
        assertEquals("", Files.readString(temp.resolve("output")));
        Run.ok("verify", db);
    }

    private Process destroy() {
        child.destroy();
        return child;
    }
}
