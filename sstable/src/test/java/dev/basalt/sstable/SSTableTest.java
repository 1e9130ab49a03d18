package dev.basalt.sstable;

import static dev.basalt.sstable.Tables.key;
import static dev.basalt.sstable.Tables.text;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.hash.BloomFilter;
import com.google.common.hash.Funnels;
import dev.basalt.core.Cache;
import dev.basalt.core.EntryCursor;
import dev.basalt.core.FileCursor;
import dev.basalt.core.Keys;
import dev.basalt.core.Lookup;
import dev.basalt.core.RangeSet;
import dev.basalt.core.io.FileKind;
import dev.basalt.core.io.FileOutput;
import dev.basalt.core.io.LocalDirectory;
import dev.basalt.core.io.MappedFile;
import dev.basalt.core.testing.Entries;
import dev.basalt.core.testing.SimulatedDirectory;
import dev.basalt.model.CorruptionException;
import dev.basalt.model.KeyRange;
import dev.basalt.model.LimitException;
import dev.basalt.model.Limits;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SSTableTest {
    @Test
    void theExampleOnTheFormatPageIsWhatGetsWritten() {
        Entries entries = new Entries()
                .put(text("user/ann"), text("hi"))
                .put(text("user/bob"), null)
                .put(text("user/carol"), text("yo"), 1000);
        assertEquals(
                "4253535401000000"
                        + "0300000005000000616e6e000000626f620003006361726f0400757365722f03686923456ce803000000000000796f"
                        + "0100000008000000000000000000000000000000757365722f616e6e00"
                        + "08000000000000002f000000c46e20830000000003000000"
                        + "0100000008000000000000000000000000000000757365722f616e6e00"
                        + "6c000000000000000000000000000000"
                        + "3700000000000000350000006c8ef72f0000000001000000"
                        + "0301006c00000000000000450000005f3bf274010178010179"
                        + "19000000f4f18de4",
                HexFormat.of()
                        .formatHex(Tables.write(entries, false, RangeSet.of(List.of(KeyRange.prefix(text("x")))))));
        assertEquals(0xC9D874CA57D9E055L, new Lookup(text("")).hash());
        assertEquals(0xE27DDB0BF56304A2L, new Lookup(text("user/ann")).hash());
        assertEquals(0x7AA72F2ACDEBFF79L, new Lookup(text("user/carol")).hash());
    }

    @Test
    void theFilterAnswersAsGuavaDoesAndPassesAboutOneAbsentKeyInNinetyAtTwelveBitsAKey() throws IOException {
        int count = 50_000;
        try (MappedFile file = Tables.map(Tables.write(Tables.evenKeys(count, 20), false))) {
            Index index = indexOf(file);
            List<BloomFilter<Long>> readBack = new ArrayList<>();
            long bits = 0;
            for (int partition = 0; partition < index.partitionCount(); partition++) {
                Extent extent = index.filter(partition);
                bits += 8L * extent.length();
                readBack.add(BloomFilter.readFrom(
                        new ByteArrayInputStream(file.copy(extent.offset(), extent.length())), Funnels.longFunnel()));
            }
            KeyFilters filters = new KeyFilters(file, index);
            int passed = 0;
            for (int i = 0; i < 2 * count; i++) {
                Lookup lookup = new Lookup(key(i));
                int partition = index.partitionOf(lookup.key());
                boolean passes = filters.mightContain(partition, lookup);
                assertEquals(readBack.get(partition).mightContain(lookup.hash()), passes);
                passed += passes && i % 2 == 1 ? 1 : 0;
            }
            assertEquals(0.011, passed / (double) count, 0.002);
            assertEquals(12, (double) bits / count, 0.1);
        }
    }

    private static Index indexOf(MappedFile file) {
        return new Index(file, file.readFooter(Footer::read), new Cache(0));
    }

    @Test
    void theFilterIsPassedByWhileKeysAreFoundAndAskedAgainOnceTheyAreNot() {
        byte[] bytes = Tables.write(Tables.evenKeys(5000, 100), false);
        byte[] inLastPartition = key(2 * 4999);
        try (MappedFile file = Tables.map(bytes)) {
            Index index = indexOf(file);
            bytes[(int) index.filter(index.partitionOf(inLastPartition)).offset()]++;
        }
        Tables.read(bytes, table -> {
            assertThrows(CorruptionException.class, () -> table.find(new Lookup(inLastPartition)));
            IntStream.range(0, 1000).forEach(i -> assertTrue(table.find(new Lookup(key(2 * i)))));
            assertTrue(table.find(new Lookup(inLastPartition)));
            IntStream.range(0, 1000).forEach(i -> assertFalse(table.find(new Lookup(key(2 * i + 1)))));
            assertThrows(CorruptionException.class, () -> table.find(new Lookup(inLastPartition)));
        });
    }

    @Test
    void eachBlockOfSmallEntriesLiesInOnePage() {
        try (MappedFile file = Tables.map(Tables.write(Tables.evenKeys(5000, 100), false))) {
            Index index = indexOf(file);
            for (int number = 0; number < index.blockCount; number++) {
                Extent block = index.block(number).extent();
                assertEquals(number, block.offset() / 4096);
                assertEquals(number, (block.offset() + block.length() - 1) / 4096);
            }
        }
    }

    @Test
    void shortcutsAreMadeForAFileThatIsReadOftenAndGiveTheSameAnswers() {
        Entries entries = Tables.evenKeys(10_000, 100);
        try (MappedFile file = Tables.map(Tables.write(entries, false))) {
            Cache cache = new Cache(1 << 20);
            SSTable table = SSTable.open(file, cache);
            assertTrue(table.find(new Lookup(key(2))));
            assertEquals(0, cache.usage().loads());
            for (int i = 0; i < 40_000; i++) {
                assertEquals(i % 2 == 0, table.find(new Lookup(key(i % 20_000))));
                assertEquals((i % 20_000 + 1) / 2, table.positionOf(key(i % 20_000)));
            }
            assertEquals(1, cache.usage().loads());
            entries.assertHeldBy(table, new Random(1));
            table.evict();
            assertEquals(0, cache.usage().usedBytes());
        }
    }

    @Test
    void onlyOrdinaryReadsFillTheCacheAndEvictEmptiesIt() {
        try (MappedFile file = Tables.map(Tables.write(Tables.evenKeys(1000, 100), true))) {
            Cache cache = new Cache(1 << 20);
            SSTable table = SSTable.open(file, cache);
            assertTrue(table.checkedCursor(KeyRange.all()).next());
            table.verify();
            assertEquals(0, cache.usage().loads());
            for (int round = 0; round < 2; round++) {
                assertTrue(table.find(new Lookup(key(2))));
                assertFalse(table.find(new Lookup(key(3))));
                assertEquals(1, cache.usage().loads());
            }
            table.evict();
            assertEquals(0, cache.usage().usedBytes());
        }
    }

    @Test
    void aTableIsReadWithNoRoomInTheCache() {
        Entries entries = Tables.evenKeys(300, 100);
        try (MappedFile file = Tables.map(Tables.write(entries, true))) {
            entries.assertHeldBy(SSTable.open(file, new Cache(0)), new Random(1));
        }
    }

    @Test
    void rangeDeletesSettleKeysWithoutEntriesAndSpareTheFilesOwn() {
        RangeSet deletes = RangeSet.of(List.of(KeyRange.between(text(""), key(5))));
        Tables.read(Tables.write(Tables.evenKeys(300, 4), false, deletes), table -> {
            Lookup own = new Lookup(key(2));
            Lookup older = new Lookup(key(3));
            assertTrue(table.find(own) && own.hasValue());
            assertTrue(table.find(older) && !older.hasValue());
            assertFalse(table.find(new Lookup(key(5))));
        });
    }

    @Test
    void onlyBlocksThatShrinkAreCompressed() {
        Entries repetitive = Tables.evenKeys(1000, 100);
        assertTrue(3 * Tables.write(repetitive, true).length < Tables.write(repetitive, false).length);
        Entries noise = new Entries().put(key(1), Tables.noise(new Random(1), 2000));
        assertEquals(Tables.write(noise, false).length, Tables.write(noise, true).length);
    }

    @Test
    void theWriterRefusesKeysOutOfOrderOrTooLongAndStaysUsable() {
        SimulatedDirectory directory = new SimulatedDirectory();
        Entries accepted = new Entries().put(key(2), text("v"));
        try (FileOutput out = new FileOutput(directory, Tables.NAME, FileKind.SSTABLE)) {
            SSTableWriter writer = new SSTableWriter(out, false);
            accepted.writeTo(writer);
            assertThrows(IllegalArgumentException.class, () -> accepted.writeTo(writer));
            assertThrows(
                    IllegalArgumentException.class,
                    () -> new Entries().put(key(1), null).writeTo(writer));
            Entries tooLong = new Entries().put(Arrays.copyOf(key(3), Limits.KEY_BYTES + 1), null);
            assertThrows(LimitException.class, () -> tooLong.writeTo(writer));
            writer.finish();
            assertThrows(
                    IllegalStateException.class,
                    () -> new Entries().put(key(4), null).writeTo(writer));
        }
        Tables.read(directory.contents(Tables.NAME), table -> accepted.assertHeldBy(table, new Random(1)));
    }

    @Test
    void theWriterKnowsItsSizeToWithinABlock() {
        try (FileOutput out = new FileOutput(new SimulatedDirectory(), Tables.NAME, FileKind.SSTABLE)) {
            SSTableWriter writer = new SSTableWriter(out, false);
            Tables.evenKeys(20_000, 100).writeTo(writer);
            long estimate = writer.bytes();
            writer.finish();
            assertEquals((double) out.position(), (double) estimate, 4096);
        }
    }

    @Test
    void theLargestValueIsStreamedInPieces(@TempDir Path path) {
        LocalDirectory directory = new LocalDirectory(path);
        try (FileOutput out = new FileOutput(directory, Tables.NAME, FileKind.SSTABLE)) {
            SSTableWriter writer = new SSTableWriter(out, false);
            EntryCursor source = new EntryCursor() {
                @Override
                public boolean next() {
                    valueLength = Limits.VALUE_BYTES;
                    return true;
                }

                @Override
                public boolean skipTo(byte[] boundary) {
                    return next();
                }

                @Override
                public void readValue(int from, byte[] target, int targetOffset, int length) {
                    assertTrue(length <= 1 << 20);
                    Arrays.fill(target, targetOffset, targetOffset + length, (byte) (from >>> 20));
                }
            };
            source.next();
            writer.add(source);
            writer.finish();
        }
        try (MappedFile file = MappedFile.open(directory, Tables.NAME, FileKind.SSTABLE)) {
            FileCursor cursor = SSTable.open(file, new Cache(0)).checkedCursor(KeyRange.all());
            assertTrue(cursor.next());
            assertEquals(Limits.VALUE_BYTES, cursor.valueLength());
            byte[] two = new byte[2];
            cursor.readValue((255 << 20) - 1, two, 0, 2);
            assertArrayEquals(new byte[] {-2, -1}, two);
            assertThrows(IndexOutOfBoundsException.class, () -> cursor.readValue(Limits.VALUE_BYTES - 1, two, 0, 2));
        }
    }

    @Test
    void useAfterCloseIsNotReportedAsDamage() {
        SSTable table;
        try (MappedFile file = Tables.map(Tables.write(Tables.evenKeys(10, 10), false))) {
            table = SSTable.open(file, new Cache(0));
        }
        assertThrows(IllegalStateException.class, () -> table.find(new Lookup(key(0))));
    }

    @Test
    void guavaIsNotNeededUntilAFilterIs() throws Exception {
        URL[] withoutGuava = Stream.of(SSTable.class, SSTableTest.class, Keys.class, Entries.class)
                .map(type -> type.getProtectionDomain().getCodeSource().getLocation())
                .toArray(URL[]::new);
        try (URLClassLoader loader = new URLClassLoader(withoutGuava, ClassLoader.getPlatformClassLoader())) {
            Object use = loader.loadClass(UseWithoutFilters.class.getName())
                    .getConstructor()
                    .newInstance();
            byte[] withFilters = Tables.write(Tables.evenKeys(1000, 100), false);
            assertEquals(3, use.getClass().getMethod("run", byte[].class).invoke(use, (Object) withFilters));
        }
    }

    /** Loaded apart from the test, by a loader that has no Guava. */
    public static final class UseWithoutFilters {
        public int run(byte[] withFilters) {
            List<Boolean> found = new ArrayList<>();
            Tables.read(Tables.write(Tables.evenKeys(5, 5), false), table -> found.add(table.find(new Lookup(key(2)))));
            Tables.read(withFilters, table -> {
                found.add(table.positionOf(key(2)) == 1);
                found.add(table.cursor(KeyRange.all(), false).next());
            });
            return Collections.frequency(found, true);
        }
    }
}
