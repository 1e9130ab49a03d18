package dev.basalt.jvm;

import static dev.basalt.jvm.Numbered.key;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.Basalt;
import dev.basalt.Cursor;
import dev.basalt.Harness;
import dev.basalt.Snapshot;
import dev.basalt.Table;
import dev.basalt.Transaction;
import dev.basalt.core.io.LocalDirectory;
import dev.basalt.model.Filter;
import dev.basalt.model.KeyRange;
import dev.basalt.scan.ColumnScan;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class MappingsTest {
    private static final int ROWS = 1000;

    @TempDir
    Path directory;

    @Test
    @EnabledOnOs(OS.LINUX)
    void mappingsAndDescriptorsTrackLiveFilesWithoutAnyCollection() throws Exception {
        // This collector never collects, so nothing can be freed by a cleaner.
        List<String> flags =
                List.of("-XX:+UnlockExperimentalVMOptions", "-XX:+UseEpsilonGC", "-Xmx" + Harness.scaled(1, 8) + "g");
        String output = ChildJvm.run(directory, Cycles.class, flags, "" + Harness.scaled(100, 2000));
        assertTrue(output.contains("after close: [] []"), output);
    }

    static final class Cycles {
        /** The two of the lock, and a log file with its spare. */
        private static final int MAX_DESCRIPTORS = 4;

        private Cycles() {}

        static void main(String[] args) throws IOException {
            Path store = Files.createDirectory(Path.of("store")).toRealPath();
            try (Basalt db = Stores.open(new LocalDirectory(store), 256 << 10, 2)) {
                Table table = db.table("t");
                for (int cycle = 0; cycle < Integer.parseInt(args[0]); cycle++) {
                    Numbered.put(db, table, 0, 20);
                    db.compact();
                    if (cycle % 10 == 9) {
                        db.cool();
                        db.awaitIdle();
                        assertEquals(dataFiles(store), mappedDataFiles(store));
                        assertTrue(mappings(store).size() <= dataFiles(store).size() + 2, mappings(store)::toString);
                        assertTrue(descriptors(store).size() <= MAX_DESCRIPTORS, descriptors(store)::toString);
                    }
                }
            }
            System.out.println("after close: " + mappings(store) + " " + descriptors(store));
        }
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aDeletedFileIsUnmappedWhenItsLastCursorCloses() throws IOException {
        Path store = directory.toRealPath();
        int files = Harness.scaled(100, 500);
        try (Basalt db = Stores.open(new LocalDirectory(store), 256 << 10, 2)) {
            Table table = db.table("t");
            List<Cursor> cursors = new ArrayList<>();
            for (int file = 0; file < files; file++) {
                Numbered.put(db, table, 0, 20);
                db.flush();
                cursors.add(table.scan(KeyRange.all()));
            }
            db.compact();
            db.awaitIdle();
            List<String> held = mappedDataFiles(store);
            assertEquals(held.size(), Set.copyOf(held).size(), "one mapping a file");
            assertTrue(held.stream().filter(name -> name.endsWith("(deleted)")).count() >= files / 2);

            assertTrue(Numbered.isNextIn(cursors.getFirst(), 0, 20));
            cursors.forEach(Cursor::close);
            List<String> live = dataFiles(store);
            Stores.await(
                    "only live files are mapped", () -> mappedDataFiles(store).equals(live));
        }
    }

    @Test
    void readsCloseNoSharedArena() throws Exception {
        String output = ChildJvm.run(directory, Reads.class, List.of("-Xlog:handshake"));
        int begin = output.indexOf("reads begin");
        int end = output.indexOf("reads end");
        assertFalse(output.substring(begin, end).contains("CloseScopedMemory"), output);
        assertTrue(output.substring(end).contains("CloseScopedMemory"), "the JVM logs each close of a shared arena");
    }

    static final class Reads {
        private Reads() {}

        static void main() {
            try (Basalt db = Stores.open(new LocalDirectory(Path.of("store")), 4 << 20, 2)) {
                Table table = Stores.inEveryLayout(db, ROWS);
                db.awaitIdle();
                System.out.println("reads begin");
                for (int i = 0; i < 10_000; i++) {
                    int number = i % ROWS;
                    KeyRange one = KeyRange.closed(key(number), key(number));
                    try (Snapshot snapshot = db.snapshot();
                            Transaction transaction = db.begin();
                            Cursor cursor = table.scan(one);
                            ColumnScan columns = table.scanColumns(List.of("value"), Filter.all(), one)) {
                        assertArrayEquals(
                                table.get(key(number)), snapshot.table("t").get(key(number)));
                        transaction.table("t").delete(key(number));
                        assertNull(transaction.table("t").get(key(number)));
                        assertTrue(Numbered.isNextIn(cursor, number, number + 1));
                        assertEquals(1, columns.batches().next().size());
                    }
                }
                System.out.println("reads end");
            }
        }
    }

    @Test
    void theLastReaderOfAFileLeavesItsUnmappingToABackgroundThread() {
        WatchedDirectory files = new WatchedDirectory(directory);
        try (Basalt db = Stores.open(files, 4 << 20, 2)) {
            Table table = Stores.inEveryLayout(db, ROWS);
            try (Cursor cursor = table.scan(KeyRange.all())) {
                db.compact();
                assertTrue(db.stats().snapshots().heldFileBytes() > 0);
                assertTrue(Numbered.isNextIn(cursor, 0, ROWS));
            }
            Stores.await(
                    "the old files are unmapped",
                    () -> db.stats().snapshots().heldFileBytes() == 0
                            && !files.unmappers().isEmpty());
            assertEquals(
                    List.of(),
                    files.unmappers().stream()
                            .filter(name -> !name.startsWith("basalt-"))
                            .toList());
        }
    }

    private static List<String> dataFiles(Path store) {
        return new LocalDirectory(store)
                .list().stream().filter(MappingsTest::isData).sorted().toList();
    }

    private static boolean isData(String name) {
        return name.contains(".sst") || name.contains(".stripes");
    }

    private static List<String> mappedDataFiles(Path store) {
        return mappings(store).stream().filter(MappingsTest::isData).sorted().toList();
    }

    /** A file's name for each mapping, followed by "(deleted)" if it has been. */
    private static List<String> mappings(Path store) {
        String prefix = store + "/";
        try (Stream<String> lines = Files.lines(Path.of("/proc/self/maps"))) {
            return lines.filter(line -> line.contains(prefix))
                    .map(line -> line.substring(line.indexOf(prefix) + prefix.length()))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static List<Path> descriptors(Path store) throws IOException {
        List<Path> targets = new ArrayList<>();
        Path table = Path.of("/proc/self/fd");
        for (String descriptor : new LocalDirectory(table).list()) {
            try {
                targets.add(Files.readSymbolicLink(table.resolve(descriptor)));
            } catch (NoSuchFileException closedMeanwhile) {
                // The listing's own descriptor, for one.
            }
        }
        return targets.stream().filter(target -> target.startsWith(store)).toList();
    }
}
