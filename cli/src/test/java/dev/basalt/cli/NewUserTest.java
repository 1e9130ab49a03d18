package dev.basalt.cli;

import static dev.basalt.cli.Run.assertContains;
import static dev.basalt.cli.Run.ok;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.basalt.model.StorageException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The slips of a first hour, each of which gets one line that says what to do. */
class NewUserTest {
    @TempDir
    Path temp;

    private Path file;

    @BeforeEach
    void writeAFile() throws IOException {
        file = Files.writeString(temp.resolve("in.csv"), "c\n1\n1.250\n");
    }

    /** Runs a line in which DIR, OUT and FILE stand for paths. */
    private Run run(String line, Path directory) {
        Map<String, Object> paths = Map.of("DIR", directory, "OUT", temp.resolve("out.csv"), "FILE", file);
        return Run.of(Arrays.stream(line.split(" "))
                .map(word -> paths.getOrDefault(word, word))
                .toArray());
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "imprt DIR | there is no command imprt; did you mean import? (see basalt --help)",
                "xyzzy | there is no command xyzzy (see basalt --help)",
                "scan DIR t --limt 3 | there is no option --limt; did you mean --limit? (see basalt scan --help)",
                "scan DIR t --limit x | --limit needs a whole number, not \"x\"",
                "scan DIR t --format xml | --format needs one of table, csv, json, not \"xml\"",
                "tag DIR creat x | ACTION needs one of create, list, drop, restore, not \"creat\"",
                "sql DIR SELECT 1 | \"1\" is one argument too many; put quotes"
            })
    void aMistypedWordIsNamed(String line, String message) {
        Run run = run(line, temp.resolve("db"));
        run.failsSaying(message);
        assertEquals(2, run.status());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "get DIR t k",
                "scan DIR t",
                "delete DIR t k",
                "export DIR t OUT",
                "backup DIR OUT",
                "tag DIR list",
                "compact DIR",
                "cool DIR",
                "repair DIR OUT"
            })
    void aWrongPathCreatesNothing(String line) {
        run(line, temp.resolve("db")).failsSaying("there is no store in", "check the path");
        run(line, file).failsSaying("in.csv", "a store is a directory");
        assertArrayEquals(new String[] {"in.csv"}, temp.toFile().list());
    }

    @ParameterizedTest
    @ValueSource(strings = {"put DIR t k v", "import DIR t FILE"})
    void aFileIsNotMadeAStore(String line) {
        run(line, file).failsSaying("in.csv", "a store is a directory");
    }

    @Test
    void aWrongPathToImportIsNamedBeforeItsFormat() {
        Path db = temp.resolve("db");
        Run.of("import", db, "t", temp.resolve("in.cvs")).failsSaying("there is no such file");
        Run.of("import", db, "t", temp).failsSaying("is a directory");
        assertFalse(Files.exists(db));
    }

    @Test
    void aRefusalOfPermissionSaysWhatToDo() {
        assertContains(
                Failure.describe(new StorageException("cannot lock db/LOCK", new AccessDeniedException("db/LOCK"))),
                "cannot lock db/LOCK; run as a user who has");
    }

    @Test
    void aDryRunFindsANumberThatFitsOnlyAsThousands() throws IOException {
        Path db = temp.resolve("db");
        run("import DIR t FILE --type c=long --dry-run", db).failsSaying("line 3", "--decimal-mark", "--rejects");
        assertContains(
                run("import DIR t FILE --type c=long --rejects OUT", db).out(), "Set 1 bad record", "Imported 1 row ");
        assertContains(Files.readString(temp.resolve("out.csv")), "line 3", "1.250");
    }

    @Test
    void everyCommandHasAnExampleAndIsCompleted() {
        String completion = ok("completion");
        for (String command : Arguments.parser("").getSubcommands().keySet()) {
            assertContains(ok("help", command), "Example", "basalt " + command);
            assertContains(completion, "_picocli_basalt_" + command);
        }
        assertContains(completion, "--as-of");
        assertEquals(ok("--help"), ok("help"));
    }

    @Test
    void aMissingPasswordFileIsNamed() {
        run("serve DIR --password-file OUT", temp.resolve("db")).failsSaying("out.csv", "there is no such file");
    }

    @Test
    void aPortInUseNamesTheOption() throws IOException {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Run.of("serve", temp.resolve("db"), "--port", taken.getLocalPort()).failsSaying("cannot listen", "--port");
        }
    }
}
