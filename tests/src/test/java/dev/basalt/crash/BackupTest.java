package dev.basalt.crash;

import static dev.basalt.crash.Contents.bytes;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.Basalt;
import dev.basalt.Harness;
import dev.basalt.Index;
import dev.basalt.Key;
import dev.basalt.RecordTable;
import dev.basalt.core.io.FileKind;
import dev.basalt.core.io.LocalDirectory;
import dev.basalt.core.testing.SimulatedDirectory;
import dev.basalt.core.testing.SimulatedDirectory.Loss;
import dev.basalt.model.CorruptionException;
import dev.basalt.model.NotFoundException;
import dev.basalt.model.StorageException;
import dev.basalt.model.StoreLockedException;
import dev.basalt.report.BackupReport;
import dev.basalt.report.RepairReport;
import dev.basalt.store.Backup;
import dev.basalt.store.Repairer;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(QuietLog.class)
class BackupTest {
    private final SimulatedDirectory disk = new SimulatedDirectory();
    private final SimulatedDirectory target = new SimulatedDirectory();
    private final Basalt db = Stores.open(disk);
    private final Random random = new Random(Harness.seed());

    record Named(@Key String key, @Index String value) {}

    @AfterEach
    void close() {
        db.close();
        assertEquals(0, disk.openCount() + target.openCount());
    }

    private static void put(Basalt store, String value) {
        RecordTable<Named> table = store.table("t", Named.class);
        IntStream.range(0, 30).forEach(i -> table.put(new Named(History.key(i), value + i % 7)));
    }

    /** Leaves stripes, rows above them, a tag with a file of its own, and writes in the log. */
    private void fill(String value) {
        put(db, "tagged " + value);
        db.createTag(value);
        put(db, "cold " + value);
        db.cool();
        put(db, "flushed " + value);
        db.flush();
        db.table("t", Named.class).put(new Named("last", value));
    }

    private BackupReport backUp(SimulatedDirectory into) {
        BackupReport report = Backup.write(db.engine(), into);
        assertEquals(Contents.of(db), Contents.of(Stores.cut(into, Loss.DROP)));
        Stores.assertSound(into);
        Stores.assertNoStrayDataFiles(into);
        return report;
    }

    /** An earlier backup, or if there was none, nothing that opens. */
    private static void assertStill(Map<String, String> earlier, Map<String, String> newer, SimulatedDirectory cut) {
        try {
            Map<String, String> found = Contents.of(cut);
            assertTrue(found.equals(earlier) || found.equals(newer), found::toString);
            Stores.assertSound(cut);
        } catch (NotFoundException | StorageException notYet) {
            assertNull(earlier, notYet::toString);
        }
    }

    @Test
    void aPowerCutLeavesTheOldBackupOrTheNewAndTheNextRunCompletesIt() {
        Map<String, String> earlier = null;
        for (String round : List.of("first", "second")) {
            fill(round);
            List<SimulatedDirectory> cuts = new ArrayList<>();
            target.setHook((op, _) -> {
                if (PowerLossTest.CHANGES.contains(op)) {
                    cuts.add(target.afterPowerCut(
                            List.of(Loss.values()).get(random.nextInt(Loss.values().length)), random));
                }
                return false;
            });
            backUp(target);
            assertTrue(cuts.size() > 25, cuts.size() + " cuts");
            Map<String, String> newer = Contents.of(db);
            for (SimulatedDirectory cut : cuts) {
                assertStill(earlier, newer, cut);
                backUp(cut);
            }
            earlier = newer;
        }
    }

    @Test
    void aFaultAtAnyCallSpoilsNoEarlierBackup() {
        fill("first");
        backUp(target);
        Map<String, String> earlier = Contents.of(db);
        fill("second");
        Map<String, String> newer = Contents.of(db);
        AtomicInteger left = new AtomicInteger(-1);
        for (int call = 0; left.get() < 0; call++) {
            SimulatedDirectory failing = Stores.copy(target);
            left.set(call);
            failing.setHook((_, _) -> left.getAndDecrement() == 0);
            try {
                Backup.write(db.engine(), failing);
                failing.setHook((_, _) -> false);
                assertEquals(newer, Contents.of(failing));
            } catch (StorageException e) {
                assertStill(earlier, newer, Stores.cut(failing, Loss.REORDER));
            }
            assertEquals(0, failing.openCount());
        }
    }

    @Test
    void aRepeatCopiesOnlyWhatIsNewOrHasGoneBad() {
        fill("first");
        db.flush();
        BackupReport first = backUp(target);
        assertEquals(first.bytes(), first.copiedBytes());
        assertEquals(new BackupReport(first.files(), first.bytes(), 0, 0), backUp(target));

        Stores.flip(target, Stores.files(target, ".stripes").getFirst(), FileKind.HEADER_BYTES, 1);
        db.table("other").put(bytes("key"), bytes("value"));
        assertEquals(2, backUp(target).copiedFiles());
    }

    @Test
    void damageInTheStoreIsNamedAndNotCopied() {
        put(db, "cold");
        db.cool();
        db.close();
        String file = Stores.files(disk, ".stripes").getFirst();
        Stores.flip(disk, file, FileKind.HEADER_BYTES, 1);
        try (Basalt reader = Harness.open(disk, Stores.readOnly())) {
            Stores.assertNames(
                    file,
                    assertThrows(CorruptionException.class, () -> Backup.write(reader.engine(), target))
                            .getMessage());
        }
        Stores.assertNames(
                "not completed",
                assertThrows(StorageException.class, () -> Stores.open(target)).getMessage());
    }

    private void assertRefused(SimulatedDirectory into) {
        Map<String, ByteBuffer> before = Stores.image(into);
        assertThrows(StorageException.class, () -> Backup.write(db.engine(), into));
        assertEquals(before, Stores.image(into));
    }

    @Test
    void aTargetThatHoldsAnythingElseIsRefusedAndUntouched() {
        fill("first");
        assertRefused(disk);
        SimulatedDirectory letters = new SimulatedDirectory();
        letters.put("letter.txt", bytes("Dear"));
        assertRefused(letters);
        SimulatedDirectory other = new SimulatedDirectory();
        SimulatedDirectory othersBackup = new SimulatedDirectory();
        try (Basalt store = Stores.open(other)) {
            Backup.write(store.engine(), othersBackup);
        }
        assertRefused(other);
        assertRefused(othersBackup);
    }

    @Test
    void aBackupCanBeRepeatedAfterItWasOpenedButNotAfterItWasWrittenTo() {
        fill("first");
        backUp(target);
        try (Basalt copy = Stores.open(target)) {
            copy.compact();
            assertThrows(StoreLockedException.class, () -> Backup.write(db.engine(), target));
        }
        fill("second");
        backUp(target);
        for (Consumer<Basalt> change : List.<Consumer<Basalt>>of(
                copy -> put(copy, "mine"),
                copy -> copy.table("new"),
                copy -> copy.dropTag("first"),
                copy -> copy.restoreTag("first"))) {
            SimulatedDirectory used = Stores.copy(target);
            try (Basalt copy = Stores.open(used)) {
                change.accept(copy);
                assertRefused(Stores.copy(used));
            }
            assertRefused(used);
        }
    }

    @Test
    void aCheckpointLinksItsFilesAndOutlivesThem(@TempDir Path root) throws IOException {
        Path checkpoint = root.resolve("checkpoint");
        Map<String, String> then;
        try (Basalt store = Basalt.open(root.resolve("store"))) {
            put(store, "cold");
            store.cool();
            store.table("t", Named.class).delete(History.key(3));
            then = Contents.of(store);
            store.checkpoint(checkpoint);
            String linked =
                    Stores.files(new LocalDirectory(checkpoint), ".stripes").getFirst();
            assertEquals(2, Files.getAttribute(checkpoint.resolve(linked), "unix:nlink"));
            assertThrows(StorageException.class, () -> store.checkpoint(checkpoint));
            assertThrows(StorageException.class, () -> store.backup(checkpoint));
            put(store, "later");
            store.compact();
        }
        assertEquals(then, Contents.of(new LocalDirectory(checkpoint)));
    }

    @Test
    void repairKeepsWholeTagsAndRebuildsIndexes() {
        put(db, "lost");
        db.createTag("lost");
        String onlyTagged = Stores.listedFiles(db, "t").getFirst();
        put(db, "kept");
        db.compact();
        db.createTag("kept");
        put(db, "now");
        db.flush();
        String ofIndex = Stores.files(disk, ".sst").getLast();
        assertFalse(Stores.listedFiles(db, "t").contains(ofIndex));
        Map<String, String> expected = Contents.of(db);
        db.close();
        Stores.flip(disk, onlyTagged, FileKind.HEADER_BYTES, 1);
        Stores.flip(disk, ofIndex, FileKind.HEADER_BYTES, 1);
        assertEquals(2, Harness.verify(disk).problems().size());

        List<RepairReport.Loss> losses = Repairer.repair(disk, target, 0).losses();
        assertEquals(1, losses.size());
        Stores.assertNames("Tag lost is lost", losses.getFirst().description());
        expected.remove(Contents.TAGS + "lost");
        assertEquals(expected, Contents.of(target));
        Stores.assertSound(target);
    }

    @Test
    void aManifestFromBeforeARestoreIsRefused() {
        fill("first");
        db.flush();
        byte[] old = disk.contents("MANIFEST");
        db.restoreTag("first");
        db.close();
        disk.put("MANIFEST", old);
        Stores.assertRefused(disk, CorruptionException.class, "MANIFEST");
    }
}
