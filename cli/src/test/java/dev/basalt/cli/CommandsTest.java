package dev.basalt.cli;

import static dev.basalt.cli.Run.assertContains;
import static dev.basalt.cli.Run.ok;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.Basalt;
import dev.basalt.RecordTable;
import dev.basalt.model.Row;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CommandsTest {
    @TempDir
    Path temp;

    private Path db;

    @BeforeEach
    void nameTheStore() {
        db = temp.resolve("db");
    }

    private void createReadings() throws IOException {
        Path file = Files.writeString(
                temp.resolve("in.csv"), "city,n,temp,note\nOslo,-5,1.5,a\nOslo,2,,\"\"\nOsaka,1,20.25,c\nRome,1,9,d\n");
        ok("import", db, "t", file, "--key", "city,n");
    }

    private String scannedKeys(Object... options) {
        return ok(Stream.concat(Stream.of("scan", db, "t", "--format", "csv"), Stream.of(options))
                        .toArray())
                .lines()
                .skip(1)
                .map(line -> line.split(",", -1)[0] + line.split(",", -1)[1])
                .collect(Collectors.joining(" "));
    }

    @Test
    void putGetAndDeleteBytes() {
        ok("put", db, "t", "k", "blåbær");
        assertEquals("blåbær\n", ok("get", db, "t", "k"));
        assertEquals("{\"key\":\"k\",\"value\":\"blåbær\"}\n", ok("get", db, "t", "k", "--format", "json"));
        ok("delete", db, "t", "k");
        Run.of("get", db, "t", "k").failsSaying("has no key \"k\"");
        Run.of("delete", db, "t", "k").failsSaying("has no key \"k\"");
    }

    @Test
    void argumentsAreTakenAsTheyStand() throws IOException {
        String atFile = "@" + Files.writeString(temp.resolve("words"), "other");
        for (String text : List.of("-5", "-1.5e3", atFile, "${user.home}", "\"quoted\"", "", "get", "C:\\new")) {
            ok("put", db, "t", text, text);
            assertEquals(text + "\n", ok("get", db, "t", text));
        }
        Run.of("put", db, "t", "k", "bl\uFFFDb").failsSaying("UTF-8 locale");
    }

    @Test
    void putChangesOnlyTheColumnsThatItNames() throws IOException {
        createReadings();
        ok("put", db, "t", "Oslo", -5, "note=x=y");
        ok("put", db, "t", "Rome", 1, "--null", "temp");
        ok("put", db, "t", "Bern", 7, "temp=0.1");
        assertEquals(
                "city,n,temp,note\nBern,7,0.1,\nOsaka,1,20.25,c\nOslo,-5,1.5,x=y\nOslo,2,,\"\"\nRome,1,,d\n",
                ok("scan", db, "t", "--format", "csv"));
        Run.of("put", db, "t", "Oslo", 2, "temp=warm").failsSaying("temp", "warm");
        Run.of("put", db, "t", "Oslo", 2, "n=3").failsSaying("n is given twice");
        Run.of("put", db, "t", "Oslo", 2, "warm").failsSaying("COLUMN=VALUE");
        Run.of("get", db, "t", "Oslo").failsSaying("2 values (city, n)");
        Run.of("get", db, "t", "Oslo", 2.5).failsSaying("cannot hold 2.5");
    }

    @Test
    void aTimeToLiveSetsTheExpiry() {
        Instant before = Instant.now();
        ok("put", db, "t", "k", "v", "--ttl", "2h");
        try (Basalt store = Basalt.open(db)) {
            assertEquals(
                    2,
                    Duration.between(
                                    before.minusSeconds(1),
                                    store.table("t").expiresAt(new byte[] {'k'}).orElseThrow())
                            .toHours());
        }
    }

    @Test
    void scanTakesAValueForEachLeadingKeyColumn() throws IOException {
        createReadings();
        assertEquals("Osaka1 Oslo-5 Oslo2", scannedKeys("--prefix", "Os"));
        assertEquals("Oslo-5", scannedKeys("--prefix", "Oslo", "--prefix", -5));
        assertEquals("Oslo2", scannedKeys("--from", "Oslo", "--from", -4, "--to", "Rome"));
        assertEquals("Rome1 Oslo2", scannedKeys("--reverse", "--limit", 2));
        assertEquals("[]\n", ok("scan", db, "t", "--limit", 0, "--format", "json"));
        assertEquals(
                "city   n   temp  note\n-----  -  -----  ----\nOsaka  1  20.25  c\n",
                ok("scan", db, "t", "--limit", 1));
    }

    @Test
    void nothingIsCreatedExceptByAPutThatSucceeds() {
        for (String command : List.of(
                "get t k",
                "delete t k",
                "scan t",
                "inspect",
                "verify",
                "compact",
                "cool",
                "put t k",
                "put t k v --ttl 5")) {
            List<Object> args = new ArrayList<>(List.of(command.split(" ")));
            args.add(1, db);
            Run.of(args.toArray()).failsSaying("basalt: ");
            assertFalse(Files.exists(db), command);
        }
        ok("put", db, "t", "k", "v");
        Run.of("get", db, "other", "k").failsSaying("other");
        Run.of("delete", db, "other", "k").failsSaying("other");
        assertFalse(ok("inspect", db).contains("other"));
    }

    @Test
    void readingCommandsWorkBesideALiveWriter() {
        try (Basalt live = Basalt.open(db)) {
            live.table("t").put(new byte[] {'k'}, new byte[] {'v', (byte) 0xFF});
            assertEquals("v\\xff\n", ok("get", db, "t", "k"));
            assertEquals("key,value\nk,v\\xff\n", ok("scan", db, "t", "--format", "csv"));
            assertContains(ok("inspect", db), "memtable");
            assertContains(ok("verify", db), "No damage");
            Run.of("put", db, "t", "k", "w").failsSaying(db.toString());
        }
    }

    @Test
    void controlCharactersNeverReachATerminal() throws IOException {
        String nasty = "a\u001b[2J\u009b\u202e\u007fz";
        ok("import", db, nasty, Files.writeString(temp.resolve("in.csv"), nasty + "\n" + nasty + "x\n"));
        ok("cool", db);
        ByteArrayOutputStream screen = new ByteArrayOutputStream();
        for (String command : List.of(
                "scan",
                "scan --format csv",
                "scan --format json",
                "get 1",
                "get 2",
                "inspect",
                "inspect --format json")) {
            List<String> args = new ArrayList<>(List.of(command.split(" ")));
            args.addAll(1, List.of(db.toString(), nasty));
            screen.reset();
            Main.run(new Output(screen, screen, true), args.toArray(String[]::new));
            String shown = screen.toString(UTF_8);
            assertContains(shown, "[2J\\u009b\\u202e\\u007fz");
            assertTrue(shown.chars().allMatch(c -> c == '\n' || (c >= ' ' && c <= '~')), shown);
        }
        assertContains(ok("scan", db, nasty, "--format", "csv"), nasty + "x");
    }

    @Test
    void inspectShowsHotAndColdRanges() throws IOException {
        createReadings();
        ok("cool", db);
        try (Basalt live = Basalt.open(db)) {
            RecordTable<Row> table = live.rows("t");
            table.put(table.schema().row("Oslo", 2, 3.0, null));
            assertContains(
                    ok("inspect", db, "t").replaceAll(" +", " "),
                    "~ ] 1 hot",
                    "#] 4 cold",
                    "# cold Osaka 1 Rome 1 4",
                    "ratio encoding");
        }
        assertContains(
                ok("inspect", db, "--format", "json"),
                "\"cold\":true,\"firstKey\":[\"Osaka\",1]",
                "\"chunksByEncoding\":{");
        assertContains(ok("inspect", onlyFile("*.stripes")), "key (city, n)");
    }

    @Test
    void verifyFailsOnDamageAndRepairSaysWhatWasLost() throws IOException {
        createReadings();
        ok("cool", db);
        ok("put", db, "whole", "k", "v");
        Path damaged = onlyFile("*.stripes");
        Files.write(damaged, new byte[(int) Files.size(damaged)]);
        Run verify = Run.of("verify", db);
        verify.failsSaying("damaged", "repair");
        assertContains(verify.out(), damaged.getFileName().toString());
        Run repair = Run.of("repair", db, temp.resolve("new"));
        repair.failsSaying("not everything");
        assertContains(
                repair.out(),
                "Saved 1 row of table whole",
                "Lost: ",
                damaged.getFileName().toString());
        assertEquals("v\n", ok("get", temp.resolve("new"), "whole", "k"));
    }

    @Test
    void outputEndsQuietlyWhenItsReaderLeaves() throws IOException, InterruptedException {
        ok("put", db, "t", "k", "v".repeat(1 << 20));
        Process scan = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "--enable-native-access=ALL-UNNAMED",
                        "--sun-misc-unsafe-memory-access=allow",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Main.class.getName(),
                        "scan",
                        db.toString(),
                        "t")
                .start();
        assertEquals('k', scan.getInputStream().read());
        scan.getInputStream().close();
        assertEquals("", new String(scan.getErrorStream().readAllBytes(), UTF_8));
        assertEquals(0, scan.waitFor());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "demo", "put", "get", "delete", "scan", "sql", "import", "export", "ingest", "tag", "backup", "serve",
                "compact", "cool", "inspect", "verify", "repair"
            })
    void helpHasAnExample(String command) {
        assertContains(ok("--help"), "  " + command + " ");
        assertContains(ok(command, "--help"), "Example", "\n  basalt " + command);
        assertEquals(2, Run.of(command, "--no-such-option").status());
    }

    private Path onlyFile(String glob) throws IOException {
        try (var files = Files.newDirectoryStream(db, glob)) {
            return files.iterator().next();
        }
    }
}
