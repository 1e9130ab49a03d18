package dev.basalt.crash;

import static dev.basalt.crash.Contents.bytes;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.Basalt;
import dev.basalt.Durability;
import dev.basalt.Harness;
import dev.basalt.Options;
import dev.basalt.Table;
import dev.basalt.core.io.LocalDirectory;
import dev.basalt.model.BasaltException;
import dev.basalt.model.StoreLockedException;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The store on a real file system, in a JVM of its own. */
class RealProcessTest {
    private static final List<String> QUICK_START =
            List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData", "-Xmx128m");
    private static final int KILLED = 128 + 9;

    @TempDir
    Path directory;

    private final Random random = new Random(Harness.seed());
    private final AtomicLongArray acknowledged = new AtomicLongArray(BusyWriter.THREADS);
    private Path errors;
    private Path backup;
    private int liveReads;

    @ParameterizedTest
    @EnumSource
    void aKilledWriterLosesNoAcknowledgedWriteAndReadersBesideItSeeAPrefix(Durability durability, @TempDir Path scratch)
            throws Exception {
        errors = scratch.resolve("errors");
        backup = scratch.resolve("backup");
        try (Basalt db = Basalt.open(directory)) {
            BusyWriter.createTables(db);
        }
        int kills = Harness.scaled(2, 100);
        for (int kill = 0; kill < kills; kill++) {
            // Some die while they start, with the last one's log to recover.
            runAndKill(durability, kill % 5 == 4 ? 0 : 1 + random.nextInt(1500));
            assertEquals(List.of(), Basalt.verify(directory).problems());
            // Every other recovery is left to the next child.
            try (Basalt db = Basalt.open(directory, Options.defaults().withReadOnly(kill % 2 == 1))) {
                for (int thread = 0; thread < BusyWriter.THREADS; thread++) {
                    long unacknowledged = BusyWriter.checkedCount(db, thread) - acknowledged.get(thread);
                    assertTrue(unacknowledged == 0 || unacknowledged == 1, "kill " + kill + ": " + unacknowledged);
                    acknowledged.addAndGet(thread, unacknowledged);
                }
            }
        }
        System.out.println(
                durability + ": " + kills + " kills, " + batches() + " batches, " + liveReads + " live reads");
        assertTrue(liveReads > 0);
    }

    private void runAndKill(Durability durability, int batches) throws Exception {
        long before = batches();
        Process child = start(durability);
        Thread listener = Thread.ofPlatform().daemon().start(() -> listen(child.inputReader()));
        try {
            if (batches == 0) {
                Thread.sleep(100 + random.nextInt(700));
            }
            while (batches() < before + batches && child.isAlive()) {
                if (batches() == before) {
                    Thread.sleep(5);
                } else {
                    readLive();
                }
            }
        } finally {
            // Through the handle, which leaves the pipe open for the last lines.
            child.toHandle().destroyForcibly();
        }
        assertEquals(KILLED, child.waitFor(), Files.readString(errors));
        assertFalse(Files.readString(errors).contains("Exception"), Files.readString(errors));
        listener.join();
        child.destroy();
    }

    private Process start(Durability durability) throws IOException {
        return Harness.childJvm(BusyWriter.class, QUICK_START, directory.toString(), durability.name())
                .redirectError(errors.toFile())
                .start();
    }

    private void listen(BufferedReader lines) {
        lines.lines()
                .map(line -> line.split(" "))
                .forEach(words -> acknowledged.set(Integer.parseInt(words[0]), Long.parseLong(words[1])));
    }

    private long batches() {
        return IntStream.range(0, BusyWriter.THREADS)
                .mapToLong(acknowledged::get)
                .sum();
    }

    private void readLive() {
        long[] least = IntStream.range(0, BusyWriter.THREADS)
                .mapToLong(acknowledged::get)
                .toArray();
        try (Basalt db = Basalt.open(directory, Options.defaults().withReadOnly(true))) {
            for (int thread = 0; thread < least.length; thread++) {
                assertTrue(BusyWriter.checkedCount(db, thread) >= least[thread]);
            }
            if (liveReads % 4 == 0) {
                // The writer goes on deleting the files that this copies.
                db.backup(backup);
                try (Basalt copy = Basalt.open(backup, Options.defaults().withReadOnly(true))) {
                    for (int thread = 0; thread < least.length; thread++) {
                        assertEquals(BusyWriter.checkedCount(db, thread), BusyWriter.checkedCount(copy, thread));
                    }
                }
            }
        }
        assertEquals(List.of(), Basalt.verify(directory).problems());
        liveReads++;
    }

    @Test
    void aSecondWriterIsRefusedAndTouchesNothingUntilTheFirstIsKilled() throws Exception {
        Process child = Harness.childJvm(Holder.class, QUICK_START, directory.toString())
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        try {
            assertEquals("holding", child.inputReader().readLine());
            List<String> files = Stores.files(new LocalDirectory(directory), "");
            assertThrows(StoreLockedException.class, () -> Basalt.open(directory));
            assertEquals(files, Stores.files(new LocalDirectory(directory), ""));
        } finally {
            child.destroyForcibly().waitFor();
        }
        try (Basalt db = Basalt.open(directory)) {
            assertArrayEquals(bytes("value"), db.table("t").get(bytes("key")));
        }
    }

    static final class Holder {
        public static void main(String[] args) throws IOException {
            try (Basalt db = Basalt.open(Path.of(args[0]))) {
                db.table("t").put(bytes("key"), bytes("value"));
                System.out.println("holding");
                System.in.readAllBytes();
            }
        }
    }

    @Test
    void runningOutOfSpaceUnderAMappedLogGivesATypedErrorAndTheProcessLives() throws Exception {
        // A limit on the size of files is the one way to be refused space that needs no privilege.
        List<String> command = new ArrayList<>(List.of("sh", "-c", "ulimit -f 256 && exec \"$@\"", "sh"));
        command.addAll(Harness.childJvm(Outgrower.class, QUICK_START, directory.toString())
                .command());
        Process child = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        try {
            assertEquals(
                    List.of("StorageException", "value"),
                    child.inputReader().lines().toList());
            assertEquals(0, child.waitFor());
        } finally {
            child.destroyForcibly();
        }
        try (Basalt db = Basalt.open(directory)) {
            assertEquals(Map.of("t/key/value", "value"), Contents.byScan(db, "t", false));
        }
    }

    static final class Outgrower {
        public static void main(String[] args) {
            try (Basalt db = Basalt.open(Path.of(args[0]), Options.defaults().withMemoryBudget(64 << 10))) {
                Table table = db.table("t");
                table.put(bytes("key"), bytes("value"));
                try {
                    table.put(bytes("large"), new byte[1 << 20]);
                } catch (BasaltException e) {
                    System.out.println(e.getClass().getSimpleName());
                }
                System.out.println(Contents.text(table.get(bytes("key"))));
            }
        }
    }
}
