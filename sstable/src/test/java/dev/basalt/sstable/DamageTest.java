package dev.basalt.sstable;

import static dev.basalt.sstable.Tables.key;
import static dev.basalt.sstable.Tables.text;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.core.Cache;
import dev.basalt.core.EntryCursor;
import dev.basalt.core.FileCursor;
import dev.basalt.core.Lookup;
import dev.basalt.core.RangeSet;
import dev.basalt.core.io.FileKind;
import dev.basalt.core.io.LocalDirectory;
import dev.basalt.core.io.MappedFile;
import dev.basalt.core.testing.Entries;
import dev.basalt.model.CorruptionException;
import dev.basalt.model.KeyRange;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DamageTest {
    private static final RangeSet DELETES = RangeSet.of(List.of(KeyRange.prefix(text("z"))));

    /** Two blocks, with every kind of entry. */
    private static Entries everyKind() {
        return Tables.evenKeys(DataBlocks.MAX_ENTRIES, 1)
                .put(key(1), null)
                .put(key(3), text("expires"), 77)
                .put(key(5), new byte[Entry.SMALL_VALUE_BYTES + 1], 78)
                .put(text("key1000007 with a suffix too long for the tag"), text(""));
    }

    private static byte[] flipped(byte[] sound, int at, int bits) {
        byte[] bytes = sound.clone();
        bytes[at] ^= (byte) bits;
        return bytes;
    }

    /** Whether the action reported damage. Any other exception fails the test. */
    private static boolean reportsDamage(Runnable action) {
        try {
            action.run();
            return false;
        } catch (CorruptionException e) {
            assertTrue(e.getMessage().contains(Tables.NAME), e.getMessage());
            return true;
        }
    }

    private static void assertScan(EntryCursor expected, EntryCursor actual) {
        while (expected.next()) {
            assertTrue(actual.next());
            assertArrayEquals(expected.copyKey(), actual.copyKey());
            assertEquals(expected.expiresAt(), actual.expiresAt());
            assertArrayEquals(valueOf(expected), valueOf(actual));
        }
        assertFalse(actual.next());
    }

    private static byte[] valueOf(EntryCursor cursor) {
        return cursor.isTombstone() ? null : cursor.copyValue();
    }

    private static void assertFinds(Entries entries, SSTable table) {
        entries.map.forEach((key, entry) -> {
            Lookup lookup = new Lookup(key);
            assertTrue(table.find(lookup));
            assertArrayEquals(entry.value(), lookup.hasValue() ? lookup.value() : null);
            assertEquals(entry.expiresAt(), lookup.expiresAt());
        });
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void everyFlippedByteGivesTheRightAnswerOrIsReportedAndVerifyFindsIt(boolean compress) {
        Entries entries = everyKind();
        byte[] sound = Tables.write(entries, compress, DELETES);
        for (int at = 0; at < sound.length; at++) {
            byte[] bytes = flipped(sound, at, 1 << (at % 8));
            boolean reverse = at % 2 == 0;
            assertTrue(
                    reportsDamage(() -> Tables.read(bytes, table -> {
                        assertEquals(DELETES, table.rangeDeletes());
                        reportsDamage(() -> assertFinds(entries, table));
                        reportsDamage(() -> assertScan(
                                entries.cursor(KeyRange.all(), reverse), table.cursor(KeyRange.all(), reverse)));
                        reportsDamage(() -> assertEquals(5, table.positionOf(key(5))));
                        reportsDamage(() -> assertArrayEquals(key(5), table.keyAt(5)));
                        table.verify();
                    })),
                    "byte " + at);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void nonsenseBehindValidChecksumsFailsOnlyAsDamage(boolean compress) {
        byte[] sound = Tables.write(everyKind(), compress, DELETES);
        Resealer resealer = new Resealer(sound);
        assertArrayEquals(sound, resealer.reseal(sound.clone()));
        int reported = 0;
        for (int at = compress ? FileKind.HEADER_BYTES : Entry.SMALL_VALUE_BYTES; at < sound.length; at++) {
            for (int bits : new int[] {0x01, 0x7F, 0x80, 0xFF}) {
                byte[] bytes = resealer.reseal(flipped(sound, at, bits));
                boolean damaged = assertDoesNotThrow(
                        () -> reportsDamage(() -> Tables.read(bytes, DamageTest::readEveryWay)),
                        "byte " + at + " ^ " + bits);
                reported += damaged ? 1 : 0;
            }
        }
        assertTrue(reported > 1000, "reported " + reported);
    }

    /** Once verify has passed, no read may fail. */
    private static void readEveryWay(SSTable table) {
        boolean failed = false;
        for (boolean reverse : new boolean[] {false, true}) {
            failed |= reportsDamage(() -> {
                FileCursor cursor = table.cursor(KeyRange.between(key(1), key(250)), reverse);
                for (int i = 0; i % 9 == 8 ? cursor.skipTo(key(100)) : cursor.next(); i++) {
                    assertTrue(i < table.entryCount() && cursor.valueLength() < 1 << 17);
                    valueOf(cursor);
                }
            });
        }
        for (int number : new int[] {0, 1, 3, 5, 7, 100, 254}) {
            failed |= reportsDamage(() -> table.find(new Lookup(key(number))));
            failed |= reportsDamage(() -> table.positionOf(key(number)));
            failed |= reportsDamage(() -> table.keyAt(number % table.entryCount()));
        }
        failed |= reportsDamage(table::partBoundaries);
        table.verify();
        assertFalse(failed);
    }

    @Test
    void aFilterThatClaimsAHugeSizeIsDamage() {
        byte[] sound = Tables.write(everyKind(), false);
        int wordCountAt;
        try (MappedFile file = Tables.map(sound)) {
            wordCountAt = (int) new Index(file, file.readFooter(Footer::read), new Cache(0))
                            .filter(0)
                            .offset()
                    + 2;
        }
        Tables.read(
                new Resealer(sound).reseal(flipped(sound, wordCountAt, 0x7F)),
                table -> assertTrue(reportsDamage(() -> table.find(new Lookup(key(0))))));
    }

    @Test
    void aFileCutShortIsDamage() {
        byte[] sound = Tables.write(Tables.evenKeys(10, 10), false);
        for (int length = 0; length < sound.length; length++) {
            byte[] bytes = Arrays.copyOf(sound, length);
            assertTrue(reportsDamage(() -> Tables.read(bytes, SSTable::entryCount)), "length " + length);
        }
    }

    @Test
    void aDamagedBlockOrPartitionCostsOnlyItsOwnPart() {
        Entries entries = Tables.evenKeys(9 * Index.BLOCKS_PER_PARTITION, 1500);
        byte[] sound = Tables.write(entries, false);
        try (MappedFile file = Tables.map(sound)) {
            Index index = new Index(file, file.readFooter(Footer::read), new Cache(0));
            for (int block : new int[] {0, 1, Index.BLOCKS_PER_PARTITION, index.blockCount - 1}) {
                assertOnePartLost(
                        entries,
                        flipped(sound, (int) index.block(block).extent().offset() + 20, 1),
                        index.block(block).count());
            }
            byte[] bytes = flipped(sound, (int) index.partition(1).entryAt(0), 1);
            assertOnePartLost(
                    entries,
                    bytes,
                    index.block(2 * Index.BLOCKS_PER_PARTITION).firstPosition()
                            - index.block(Index.BLOCKS_PER_PARTITION).firstPosition());
        }
    }

    private static void assertOnePartLost(Entries entries, byte[] bytes, int entriesInPart) {
        Tables.read(bytes, table -> {
            List<byte[]> ends = new ArrayList<>(table.partBoundaries());
            ends.add(null);
            for (boolean reverse : new boolean[] {false, true}) {
                int lost = 0;
                byte[] start = {};
                for (byte[] end : ends) {
                    KeyRange part = KeyRange.between(start, end);
                    if (reportsDamage(() -> assertScan(entries.cursor(part, reverse), table.cursor(part, reverse)))) {
                        lost += (int) entries.map.keySet().stream()
                                .filter(part::contains)
                                .count();
                    }
                    start = end;
                }
                assertEquals(entriesInPart, lost);
            }
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {100, Entry.SMALL_VALUE_BYTES + 100})
    void damageAfterTheFirstTouchIsCaughtByCheckedCursorsAndVerify(int at, @TempDir Path path) throws IOException {
        Entries entries = everyKind();
        byte[] sound = Tables.write(entries, false);
        Path name = Files.write(path.resolve(Tables.NAME), sound);
        try (MappedFile file = MappedFile.open(new LocalDirectory(path), Tables.NAME, FileKind.SSTABLE)) {
            SSTable table = SSTable.open(file, new Cache(1 << 20));
            Runnable copy =
                    () -> assertScan(entries.cursor(KeyRange.all(), false), table.checkedCursor(KeyRange.all()));
            copy.run();
            assertFinds(entries, table);
            Files.write(name, flipped(sound, at, 1), StandardOpenOption.WRITE);
            assertTrue(reportsDamage(copy));
            assertTrue(reportsDamage(table::verify));
            assertTrue(reportsDamage(() -> assertFinds(entries, table)));
        }
    }
}
