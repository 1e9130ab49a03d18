package dev.basalt.crash;

import static dev.basalt.crash.Contents.bytes;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.Basalt;
import dev.basalt.Batch;
import dev.basalt.Table;
import dev.basalt.core.testing.SimulatedDirectory;
import dev.basalt.core.testing.SimulatedDirectory.Loss;
import dev.basalt.core.testing.SimulatedDirectory.Op;
import dev.basalt.model.CorruptionException;
import dev.basalt.model.StorageException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Faults of durability and recovery that other stores have had. */
@ExtendWith(QuietLog.class)
class KnownFaultsTest {
    private static final String LOG = "000001.wal";
    private static final int LOG_HEADER_BYTES = 32;

    private final SimulatedDirectory disk = new SimulatedDirectory();
    private final Basalt db = Stores.open(disk);
    private final Table table = db.table("t");

    @AfterEach
    void close() {
        db.close();
    }

    @Test
    void damageInTheMiddleOfTheLogIsRefusedWithItsFileAndOffset() {
        putKeys(0, 39);
        int fortieth = logEnd();
        putKeys(39, 100);
        SimulatedDirectory crashed = Stores.copy(disk);
        Stores.flip(crashed, LOG, fortieth + 25, 1);
        assertEquals(
                fortieth,
                Stores.assertRefused(crashed, CorruptionException.class, LOG).offset());
    }

    @Test
    void aRecordCutAtAnyByteLeavesExactlyThoseBeforeIt() {
        putKeys(0, 100);
        int start = logEnd();
        putKeys(100, 101);
        for (int cut = start; cut < logEnd(); cut++) {
            assertHoldsKeys(100, tornAt(cut));
            SimulatedDirectory shortened = Stores.copy(disk);
            shortened.put(LOG, Arrays.copyOf(disk.contents(LOG), cut));
            assertHoldsKeys(100, shortened);
        }
    }

    @Test
    void aReadErrorInReplayFailsTheOpenAndARetryFindsEverything() {
        putKeys(0, 100);
        for (int failing = 0; true; failing++) {
            SimulatedDirectory crashed = Stores.copy(disk);
            AtomicInteger readsLeft = new AtomicInteger(failing);
            crashed.setHook((op, name) -> op == Op.READ && name.equals(LOG) && readsLeft.getAndDecrement() == 0);
            try (Basalt _ = Stores.open(crashed)) {
                assertTrue(readsLeft.get() >= 0 && failing > 1, "the error went unnoticed");
                return;
            } catch (StorageException e) {
                Stores.assertNames(LOG, e.getMessage());
                assertHoldsKeys(100, crashed);
            }
        }
    }

    @Test
    void aCrashAtAnyStepOfRecoveringATornLogIsRecoveredFrom() {
        putKeys(0, 11);
        SimulatedDirectory torn = tornAt(logEnd() - 3);
        List<SimulatedDirectory> crashes = new ArrayList<>();
        torn.setHook((_, _) -> !crashes.addAll(
                Stream.of(Loss.values()).map(loss -> Stores.cut(torn, loss)).toList()));
        Stores.open(torn).close();
        assertTrue(crashes.size() > 40);
        for (SimulatedDirectory crashed : crashes) {
            try (Basalt again = Stores.open(crashed)) {
                again.table("t").put(bytes(History.key(10)), bytes("value"));
                assertHoldsKeys(11, Stores.cut(crashed, Loss.DROP));
            }
        }
    }

    @Test
    void nothingIsDeletedUntilTheManifestThatReplacesItIsDurable() {
        AtomicBoolean renameUnsynced = new AtomicBoolean();
        List<String> deleted = new ArrayList<>();
        disk.setHook((op, name) -> {
            if (op == Op.SYNC_DIRECTORY || (op == Op.RENAME && name.startsWith("MANIFEST"))) {
                renameUnsynced.set(op == Op.RENAME);
            } else if (op == Op.DELETE && !name.startsWith("MANIFEST")) {
                deleted.add(name.replaceAll("\\d", "") + (renameUnsynced.get() ? " too early" : ""));
            }
            return false;
        });
        putKeys(0, 10);
        db.cool();
        assertEquals(Set.of(".wal", ".sst"), Set.copyOf(deleted));
    }

    @Test
    void aTableFileWhoseSyncFailedNeverEntersTheManifestAndItsLogIsKept() {
        putKeys(0, 10);
        failOnce(Op.SYNC_FILE, ".sst");
        assertThrows(StorageException.class, db::flush);
        assertEquals(List.of(LOG), Stores.files(disk, ".sst", ".wal"));
        assertHoldsKeys(10, Stores.cut(disk, Loss.DROP));
        db.flush();
        assertHoldsKeys(10, Stores.cut(disk, Loss.DROP));
    }

    @Test
    void nothingIsAppendedBehindAHalfWrittenBatch() {
        putKeys(0, 10);
        failOnce(Op.WRITE, ".wal");
        Batch batch = new Batch().put(table, bytes("b1"), bytes("value")).put(table, bytes("b2"), bytes("value"));
        assertThrows(StorageException.class, () -> db.write(batch));
        assertThrows(StorageException.class, () -> putKeys(10, 11));
        assertNull(table.get(bytes("b1")));
        assertHoldsKeys(10, Stores.copy(disk));
    }

    @Test
    void aManifestThatRanOutOfSpaceIsWrittenAfreshOnceThereIsSome() {
        putKeys(0, 10);
        disk.setHook((op, name) -> op == Op.WRITE && name.startsWith("MANIFEST"));
        assertThrows(StorageException.class, db::flush);
        assertThrows(StorageException.class, () -> db.table("other"));
        assertEquals(List.of(LOG, "MANIFEST"), disk.list());
        putKeys(10, 20);
        assertEquals(20, Contents.byScan(db, "t", false).size());

        disk.setHook((_, _) -> false);
        db.flush();
        assertHoldsKeys(20, Stores.cut(disk, Loss.DROP));
    }

    @Test
    void recordsOfAnOldLogPastedAfterTheNewOnesAreNotApplied() {
        table.put(bytes("deleted"), bytes("value"));
        byte[] old = Arrays.copyOfRange(disk.contents(LOG), LOG_HEADER_BYTES, logEnd());
        table.delete(bytes("deleted"));
        db.flush();
        long before = db.stats().writes().logBytes();
        putKeys(0, 1);
        int end = (int) (LOG_HEADER_BYTES + db.stats().writes().logBytes() - before);

        SimulatedDirectory crashed = Stores.copy(disk);
        byte[] log = crashed.contents("000002.wal");
        System.arraycopy(old, 0, log, end, old.length);
        crashed.put("000002.wal", log);
        assertHoldsKeys(1, crashed);
    }

    @Test
    void aRecoveredStoreAnswersCallsThatWriteNothing() {
        putKeys(0, 10);
        try (Basalt recovered = Stores.open(Stores.copy(disk))) {
            recovered.sync();
            recovered.write(new Batch());
            assertFalse(recovered.table("t").compareAndSet(bytes(History.key(0)), null, bytes("other")));
        }
    }

    private void putKeys(int from, int to) {
        IntStream.range(from, to).forEach(number -> table.put(bytes(History.key(number)), bytes("value")));
    }

    private int logEnd() {
        return (int) (LOG_HEADER_BYTES + db.stats().writes().logBytes());
    }

    private SimulatedDirectory tornAt(int offset) {
        SimulatedDirectory crashed = Stores.copy(disk);
        byte[] log = crashed.contents(LOG);
        Arrays.fill(log, offset, log.length, (byte) 0);
        crashed.put(LOG, log);
        return crashed;
    }

    private void failOnce(Op failing, String extension) {
        AtomicBoolean failed = new AtomicBoolean();
        disk.setHook((op, name) -> op == failing && name.endsWith(extension) && !failed.getAndSet(true));
    }

    private static void assertHoldsKeys(int count, SimulatedDirectory crashed) {
        try (Basalt recovered = Stores.open(crashed)) {
            assertEquals(
                    IntStream.range(0, count)
                            .boxed()
                            .collect(Collectors.toMap(number -> Specimen.cell("t", number), _ -> "value")),
                    Contents.byScan(recovered, "t", false));
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void bytesThatRotAfterTheyWereReadAreNotCopiedUnderAFreshChecksum(boolean cooled, @TempDir Path directory)
            throws IOException {
        String value = "a value that is about to rot";
        try (Basalt db = Basalt.open(directory)) {
            Table table = db.table("t");
            table.put(bytes("a"), bytes(value));
            table.put(bytes("c"), bytes("another"));
            db.compact();
            if (cooled) {
                db.cool();
            }
            assertArrayEquals(bytes(value), table.get(bytes("a")));
            Path file;
            try (Stream<Path> files = Files.list(directory)) {
                file = files.filter(path -> path.toString().endsWith(cooled ? ".stripes" : ".sst"))
                        .findFirst()
                        .orElseThrow();
            }
            try (RandomAccessFile disk = new RandomAccessFile(file.toFile(), "rw")) {
                disk.seek(Files.readString(file, StandardCharsets.ISO_8859_1).indexOf("rot"));
                disk.write('n');
            }
            table.put(bytes("b"), bytes("new"));
            assertEquals(
                    file, assertThrows(CorruptionException.class, db::compact).file());
        }
    }
}
