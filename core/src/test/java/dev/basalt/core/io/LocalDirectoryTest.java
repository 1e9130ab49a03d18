package dev.basalt.core.io;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.model.CorruptionException;
import dev.basalt.model.StorageException;
import dev.basalt.model.StoreLockedException;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LocalDirectoryTest {
    private static final byte[] BYTES = {1, 2, 3, 4};

    @TempDir
    Path root;

    private static void write(Directory directory, String name) {
        try (Directory.AppendFile file = directory.create(name)) {
            file.append(BYTES, 0, BYTES.length);
            file.sync();
        }
    }

    @Test
    void anExistingFileIsNeverTruncated() throws IOException {
        Directory directory = new LocalDirectory(root);
        write(directory, "kept");
        assertTrue(assertThrows(StorageException.class, () -> directory.create("kept"))
                .getMessage()
                .contains("kept"));
        assertThrows(StorageException.class, () -> directory.createSized("kept", 1, false));
        assertArrayEquals(BYTES, Files.readAllBytes(root.resolve("kept")));
    }

    @Test
    void whatIsAbsentIsEmptyOrATypedError() {
        Directory directory = new LocalDirectory(root.resolve("absent"));
        assertEquals(List.of(), directory.list());
        directory.delete("file");
        assertThrows(StorageException.class, () -> directory.open("file"));
        assertThrows(StorageException.class, () -> directory.rename("file", "other"));
    }

    @Test
    void aDeletedFileStaysReadableToThoseWhoHaveIt() {
        Directory directory = new LocalDirectory(root);
        write(directory, "file");
        try (Arena arena = Arena.ofConfined();
                Directory.InputFile file = directory.open("file")) {
            MemorySegment mapped = file.map(arena);
            directory.delete("file");
            byte[] read = new byte[4];
            file.read(0, read, 0, 4);
            assertArrayEquals(BYTES, read);
            assertArrayEquals(BYTES, mapped.toArray(ValueLayout.JAVA_BYTE));
            assertThrows(StorageException.class, () -> file.read(1, read, 0, 4));
        }
    }

    @Test
    void anEmptyFileIsDamage() {
        Directory directory = new LocalDirectory(root);
        directory.create("empty").close();
        assertThrows(CorruptionException.class, () -> MappedFile.open(directory, "empty", FileKind.SSTABLE));
    }

    @Test
    void refusedOpensInThisProcessLeaveOtherProcessesLockedOut() throws Exception {
        Path store = root.resolve("a/new/store");
        try (Directory.Lock _ = new LocalDirectory(store).lock()) {
            Path link = Files.createSymbolicLink(root.resolve("link"), store);
            assertThrows(StoreLockedException.class, new LocalDirectory(store)::lock);
            assertThrows(StoreLockedException.class, new LocalDirectory(link)::lock);
            new LocalDirectory(store).sync();
            assertEquals("refused", lockInAnotherProcess(store));
        }
        assertEquals("locked", lockInAnotherProcess(store));
        // That process ended without unlocking.
        new LocalDirectory(store).lock().close();
    }

    private static String lockInAnotherProcess(Path store) throws IOException, InterruptedException {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        Process process = new ProcessBuilder(
                        java, "-cp", System.getProperty("java.class.path"), Locker.class.getName(), store.toString())
                .start();
        String said = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertEquals(0, process.waitFor());
        return said;
    }

    static final class Locker {
        private Locker() {}

        static void main(String[] args) {
            try {
                new LocalDirectory(Path.of(args[0])).lock();
                System.out.print("locked");
            } catch (StoreLockedException refused) {
                System.out.print("refused");
            }
        }
    }

    @Test
    void anInterruptSetBeforehandDisturbsNothingAndIsKept() {
        Thread.currentThread().interrupt();
        try {
            useEveryCall(new LocalDirectory(root.resolve("buffered")), false);
            useEveryCall(new LocalDirectory(root.resolve("synced")), true);
        } finally {
            assertTrue(Thread.interrupted());
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void interruptsDuringCallsDisturbNothing(boolean virtual) throws Exception {
        FutureTask<Void> work = new FutureTask<>(() -> {
            for (int round = 0; round < 20; round++) {
                useEveryCall(new LocalDirectory(root.resolve("store" + round)), round % 2 == 0);
            }
            return null;
        });
        Thread worker = (virtual ? Thread.ofVirtual() : Thread.ofPlatform()).start(work);
        while (!work.isDone()) {
            worker.interrupt();
            LockSupport.parkNanos(100_000);
        }
        work.get();
    }

    private static void useEveryCall(Directory directory, boolean syncsOften) {
        try (Directory.Lock _ = directory.lock();
                Arena arena = Arena.ofConfined()) {
            write(directory, "old");
            try (Directory.OverwriteFile file = directory.createSized("new", 5000, syncsOften)) {
                file.reserve(0, 5000);
                file.write(4094, BYTES, 0, 4);
                file.sync(4094, 4);
            }
            directory.rename("new", "old");
            directory.sync();
            try (Directory.InputFile file = directory.open("old")) {
                byte[] read = new byte[6];
                file.read(4093, read, 0, 6);
                assertArrayEquals(new byte[] {0, 1, 2, 3, 4, 0}, read);
                assertEquals(5000, file.size());
                assertEquals(4, file.map(arena).get(ValueLayout.JAVA_BYTE, 4097));
            }
            directory.delete("old");
            assertEquals(List.of("LOCK"), directory.list());
        }
    }

    @Test
    void aFileThatWillNotOpenIsNamedOnceWithTheReason() {
        assertEquals(
                "cannot open " + root.resolve("absent") + ": no such file or directory",
                assertThrows(StorageException.class, () -> new LocalDirectory(root).open("absent"))
                        .getMessage());
    }
}
