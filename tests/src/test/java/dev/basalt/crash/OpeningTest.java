package dev.basalt.crash;

import static dev.basalt.crash.Contents.bytes;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.Basalt;
import dev.basalt.Durability;
import dev.basalt.Harness;
import dev.basalt.Options;
import dev.basalt.core.io.LocalDirectory;
import dev.basalt.core.testing.SimulatedDirectory;
import dev.basalt.core.testing.SimulatedDirectory.Op;
import dev.basalt.model.CorruptionException;
import dev.basalt.model.NotFoundException;
import dev.basalt.model.StorageException;
import dev.basalt.model.UnsupportedFormatException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Opening never deletes or overwrites what it does not understand. */
@ExtendWith(QuietLog.class)
class OpeningTest {
    private static final byte[] KEY = bytes("key");
    private static final byte[] FOREIGN = bytes("Written by some other program, and dear to its owner.");

    private final SimulatedDirectory disk = new SimulatedDirectory();

    @Test
    void aManifestFromBeforeAFlushIsRefusedAndTheNewerFilesAreKept() {
        List<byte[]> manifests = new ArrayList<>();
        try (Basalt db = Stores.open(disk)) {
            for (int i = 0; i < 4; i++) {
                manifests.add(disk.contents("MANIFEST"));
                db.table("t").put(bytes("key" + i), bytes("value"));
                db.flush();
            }
        }
        for (byte[] stale : manifests) {
            disk.put("MANIFEST", stale);
            Stores.assertRefused(disk, CorruptionException.class, "MANIFEST");
            Stores.assertNames("MANIFEST", Harness.verify(disk).problems().getFirst());
        }
    }

    @Test
    void aManifestThatLacksATableOfTheLogIsRefused() {
        try (Basalt db = Stores.open(disk)) {
            db.table("old").put(KEY, KEY);
            byte[] stale = disk.contents("MANIFEST");
            db.table("new").put(KEY, KEY);
            SimulatedDirectory crashed = Stores.copy(disk);
            crashed.put("MANIFEST", stale);
            Stores.assertRefused(crashed, CorruptionException.class, "MANIFEST");
            Stores.assertNames("MANIFEST", Harness.verify(crashed).problems().getFirst());
        }
    }

    @Test
    void foreignFilesInAStoreAreLeftAlone() {
        try (Basalt db = Stores.open(disk)) {
            db.table("t").put(KEY, KEY);
        }
        List<String> names =
                List.of("notes.txt", "000001.wal", "000002.sst", "000003.stripes", "2.sst", "000001.sst.bak");
        names.forEach(name -> disk.put(name, FOREIGN));
        for (int i = 0; i < 2; i++) {
            try (Basalt db = Stores.open(disk)) {
                db.table("t").put(KEY, bytes("value" + i));
                db.cool();
            }
        }
        names.forEach(name -> assertArrayEquals(FOREIGN, disk.contents(name)));
        assertEquals("value1", Contents.of(disk).get("t/key/value"));

        disk.put("000099.wal", FOREIGN);
        Stores.assertRefused(disk, CorruptionException.class, "000099.wal");
    }

    @Test
    void aFileOfANewerFormatIsRefusedAsSuch() {
        Specimen specimen = new Specimen();
        for (String file : specimen.files()) {
            SimulatedDirectory newer = specimen.copy();
            newer.put(file, asVersionTwo(file, newer.contents(file)));
            Stores.assertRefused(newer, UnsupportedFormatException.class, file);
        }
    }

    /** With a good checksum, as the format documents describe it. */
    private static byte[] asVersionTwo(String name, byte[] file) {
        ByteBuffer bytes = ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN).putInt(4, 2);
        CRC32C crc = new CRC32C();
        if (name.endsWith(".wal")) {
            crc.update(file, 0, 20);
            return bytes.putInt(20, (int) crc.getValue()).array();
        }
        int footerBytes = bytes.getInt(file.length - 8);
        crc.update(file, 0, 8);
        crc.update(file, file.length - 8 - footerBytes, footerBytes + 4);
        return bytes.putInt(file.length - 4, (int) crc.getValue()).array();
    }

    @Test
    void aSoundFileUnderAnotherFilesNameIsRefused() {
        SimulatedDirectory swapped = new Specimen().copy();
        List<String> files = Stores.files(swapped, ".sst");
        swapped.put(files.getFirst(), swapped.contents(files.getLast()));
        Stores.assertRefused(swapped, CorruptionException.class, files.getFirst());
    }

    @ParameterizedTest
    @ValueSource(strings = {"MANIFEST", "000004.sst", "000004.wal"})
    void anotherProductsDirectoryIsRefusedAndGainsNoFile(String name, @TempDir Path directory) throws IOException {
        Files.write(directory.resolve(name), FOREIGN);
        Stores.assertNames(
                "MANIFEST",
                assertThrows(CorruptionException.class, () -> Basalt.open(directory))
                        .getMessage());
        assertEquals(List.of(name), new LocalDirectory(directory).list());
        assertArrayEquals(FOREIGN, Files.readAllBytes(directory.resolve(name)));
    }

    @Test
    void aForeignFileNamedLikeADraftIsNotReplacedByANewStore() {
        disk.put("MANIFEST.new", FOREIGN);
        assertThrows(StorageException.class, () -> Stores.open(disk));
        assertEquals(Map.of("MANIFEST.new", ByteBuffer.wrap(FOREIGN)), Stores.image(disk));
    }

    @Test
    void aMistypedPathIsCreatedByNoReader(@TempDir Path parent) throws IOException {
        Path typo = parent.resolve("typo");
        assertThrows(
                NotFoundException.class,
                () -> Basalt.open(typo, Options.defaults().withReadOnly(true)));
        assertThrows(NotFoundException.class, () -> Basalt.verify(typo));
        assertThrows(NotFoundException.class, () -> Basalt.repair(typo, parent.resolve("target")));
        assertEquals(List.of(), new LocalDirectory(parent).list());

        Path file = Files.write(parent.resolve("file"), FOREIGN);
        Stores.assertNames(
                "file",
                assertThrows(StorageException.class, () -> Basalt.open(file)).getMessage());
        assertArrayEquals(FOREIGN, Files.readAllBytes(file));
    }

    @Test
    void aReaderSeesAPrefixWhateverTheWriterDoesBetweenItsFileOperations() {
        History history = new History(Harness.seed(), Harness.scaled(4, 40));
        Player writer = new Player(history, disk, Stores.tiny(Durability.SYNC, 0));
        Random random = new Random(Harness.seed());
        Thread reader = Thread.currentThread();
        AtomicBoolean reading = new AtomicBoolean();
        writer.step();
        disk.setHook((op, _) -> {
            if (op != Op.MAP && Thread.currentThread().equals(reader) && reading.getAndSet(false)) {
                for (int steps = random.nextInt(25) == 0 ? 1 + random.nextInt(4) : 0;
                        steps > 0 && writer.hasNext();
                        steps--) {
                    writer.step();
                }
                reading.set(true);
            }
            return false;
        });
        while (writer.hasNext()) {
            int least = writer.acknowledged();
            reading.set(true);
            Stores.at("after " + least + " steps", () -> {
                try {
                    history.assertIsPrefix(Contents.of(disk), least, writer.acknowledged());
                } catch (NotFoundException e) {
                    // A reader opens a tag's files only when it is asked for the tag.
                    assertTrue(e.getMessage().matches("tag \\w+ has been dropped"), e::toString);
                }
                Stores.assertSound(disk);
            });
        }
    }

    @Test
    void aReaderStartsAgainWhenATableIsCreatedUnderItsReplay() {
        try (Basalt db = Stores.open(disk)) {
            db.table("old").put(KEY, KEY);
            AtomicBoolean created = new AtomicBoolean();
            disk.setHook((op, name) -> {
                if (op == Op.READ && name.endsWith(".wal") && !created.getAndSet(true)) {
                    db.table("new").put(KEY, KEY);
                }
                return false;
            });
            assertEquals("key", Contents.of(disk).get("new/key/value"));
        }
    }
}
