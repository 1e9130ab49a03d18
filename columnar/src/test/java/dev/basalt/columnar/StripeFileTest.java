package dev.basalt.columnar;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.core.FileCursor;
import dev.basalt.core.Lookup;
import dev.basalt.core.Mutation;
import dev.basalt.core.filter.ScanCounters;
import dev.basalt.core.io.ByteWriter;
import dev.basalt.core.io.FileKind;
import dev.basalt.core.io.FileOutput;
import dev.basalt.core.row.RowFormat;
import dev.basalt.core.testing.Entries;
import dev.basalt.core.testing.Samples;
import dev.basalt.core.testing.SimulatedDirectory;
import dev.basalt.model.ColumnType;
import dev.basalt.model.KeyRange;
import dev.basalt.model.LimitException;
import dev.basalt.model.Limits;
import dev.basalt.model.Schema;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class StripeFileTest {
    private final Random random = new Random(11);

    static List<ColumnType> keyTypes() {
        return RandomTable.TYPES.stream()
                .filter(type -> !type.equals(ColumnType.JSON))
                .toList();
    }

    private byte[] noise(int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return bytes;
    }

    private byte[] halfCompressible(int length) {
        byte[] half = noise(length / 2);
        return new ByteWriter().raw(half).raw(half).toArray();
    }

    @ParameterizedTest
    @MethodSource("keyTypes")
    void holdsATypedTableUnderAnyTypeOfKey(ColumnType keyType) {
        Random seeded = new Random(keyType.toString().hashCode());
        RandomTable table = new RandomTable(keyType, 2500, seeded);
        try (TestFile stored = new TestFile(TestFile.write(table.format, table.entries, 1500))) {
            table.entries.assertHeldBy(stored.file, seeded);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 1024, 1025, 5000})
    void holdsAByteTable(int rows) {
        Entries entries = new Entries().put(new byte[0], new byte[0]);
        while (entries.map.size() < rows) {
            byte[] prefix = ("tenant/" + random.nextInt(2) + "/user/").getBytes(UTF_8);
            byte[] key =
                    new ByteWriter().raw(prefix).raw(noise(random.nextInt(12))).toArray();
            entries.put(
                    key,
                    halfCompressible(random.nextInt(200)),
                    random.nextBoolean() ? Mutation.NEVER : random.nextLong());
        }
        try (TestFile stored = new TestFile(TestFile.write(RowFormat.RAW, entries, 3000))) {
            entries.assertHeldBy(stored.file, random);
        }
    }

    @Test
    void aFullStripeIsFollowedByAnotherAndKeysCanBeReadAlone() {
        RowFormat format = RowFormat.of(Schema.builder()
                .column("id", ColumnType.LONG)
                .column("run", ColumnType.INT)
                .key("id")
                .build());
        Entries entries = new Entries();
        for (long id = 0; id < 65_540; id++) {
            TestFile.put(entries, format.current(), Mutation.NEVER, 2 * id, id / 100);
        }
        try (TestFile stored = TestFile.of(format, entries)) {
            StripeFile file = stored.file;
            file.verify();
            assertEquals(
                    List.of(2, 65_536, 65_540), List.of(file.stripeCount(), file.stripeStart(1), file.stripeStart(2)));
            assertArrayEquals(
                    new byte[][] {format.current().key(131_072L)},
                    file.partBoundaries().toArray());
            assertEquals(Set.of("run ends", "constant"), stored.encodings(1));
            assertEquals(
                    List.of(8 * 65_540L, 4 * 65_540L),
                    file.columnUsage().stream().map(ColumnUsage::rawBytes).toList());
            FileCursor keys = file.keyCursor(KeyRange.all());
            for (long id = 1; id < 131_079; id += 2L * random.nextInt(1, 40)) {
                assertTrue(keys.skipTo(format.current().key(id)));
                assertEquals((id + 1) / 2, keys.position());
                assertArrayEquals(format.current().key(id + 1), keys.copyKey());
                assertEquals(0, keys.valueLength());
            }
        }
    }

    @Test
    void compressesOnlyValuesThatGainAndLeavesKeysPlain() {
        Entries compressible = new Entries();
        Entries incompressible = new Entries();
        for (int i = 0; i < 2000; i++) {
            compressible.put(halfCompressible(100), halfCompressible(100));
            incompressible.put(noise(16), noise(100));
        }
        try (TestFile small = TestFile.of(RowFormat.RAW, compressible);
                TestFile large = TestFile.of(RowFormat.RAW, incompressible)) {
            assertEquals(Set.of("plain"), small.encodings(0));
            assertEquals(Set.of("zstd frames"), small.encodings(1));
            assertTrue(small.file.columnUsage().get(1).storedBytes() < 2000 * 56);
            assertEquals(Set.of("plain"), large.encodings(1));
        }
    }

    @Test
    void theLargestKeysAndValuesEndAStripeEarly() {
        Entries entries = new Entries();
        for (int i = 0; i < 6; i++) {
            byte[] value = Arrays.copyOf(noise(100), StripeWriter.MAX_VALUE_BYTES);
            entries.put(Arrays.copyOf(noise(100), Limits.KEY_BYTES), value);
        }
        try (TestFile stored = TestFile.of(RowFormat.RAW, entries)) {
            assertEquals(2, stored.file.stripeStart(1));
            stored.file.verify();
            entries.map.forEach((key, entry) -> {
                Lookup lookup = new Lookup(key);
                assertTrue(stored.file.find(lookup));
                assertArrayEquals(entry.value(), lookup.value());
            });
        }
    }

    @Test
    void theWidestTableHasShortStripes() {
        Schema.Builder schema = Schema.builder();
        IntStream.range(0, Limits.COLUMNS).forEach(i -> schema.column("c" + i, ColumnType.INT));
        RowFormat format = RowFormat.of(schema.key("c0").build());
        Entries entries = new Entries();
        Object[] values = new Object[Limits.COLUMNS];
        for (int id = 0; id < 520; id++) {
            values[0] = id;
            values[1 + id * 7] = id;
            TestFile.put(entries, format.current(), Mutation.NEVER, values);
        }
        try (TestFile stored = TestFile.of(format, entries)) {
            assertEquals(512, stored.file.stripeStart(1));
            FileCursor cursor = stored.file.cursor(KeyRange.all(), false);
            for (Entries.Entry entry : entries.map.values()) {
                assertTrue(cursor.next());
                assertArrayEquals(entry.value(), cursor.copyValue());
            }
        }
    }

    @Test
    void rowsOfAnOlderSchemaAreWrittenUnderTheNewest() {
        RowFormat first = RowFormat.of(Schema.builder()
                .column("id", ColumnType.INT)
                .column("x", ColumnType.INT)
                .key("id")
                .build());
        RowFormat second = first.evolve(Schema.builder()
                .column("id", ColumnType.INT)
                .column("x", ColumnType.DOUBLE)
                .column("y", ColumnType.TEXT)
                .key("id")
                .build());
        Entries old = new Entries();
        TestFile.put(old, first.current(), 5, 1, 7);
        Entries upgraded = new Entries();
        TestFile.put(upgraded, second.current(), 5, 1, 7.0, null);
        try (TestFile stored = TestFile.of(second, old)) {
            assertEquals(2, stored.file.codec().version());
            upgraded.assertHeldBy(stored.file, random);
            assertEquals(
                    List.of(1, 2, 3, ScanCounters.EXPIRY_COLUMN_ID),
                    stored.file.columnUsage().stream()
                            .map(ColumnUsage::columnId)
                            .toList());
        }
    }

    @Test
    void aDictionaryThatGetsKeepReadingMovesToTheCache() {
        RowFormat format = RowFormat.of(Schema.builder()
                .column("id", ColumnType.INT)
                .column("city", ColumnType.TEXT)
                .key("id")
                .build());
        Entries entries = new Entries();
        for (int id = 0; id < 9000; id++) {
            TestFile.put(entries, format.current(), Mutation.NEVER, id, "city " + id % 50);
        }
        try (TestFile stored = TestFile.of(format, entries)) {
            assertTrue(stored.file.find(new Lookup(entries.map.firstKey())));
            assertEquals(0, stored.cache.usage().loads());
            entries.assertHeldBy(stored.file, random);
            assertEquals(1, stored.cache.usage().loads());
        }
    }

    @Test
    void holdsTheAwkwardValuesOfEveryTypeAsKeysAndAsValues() {
        for (ColumnType type : Samples.TYPES) {
            boolean canBeKey = !type.equals(ColumnType.JSON);
            RowFormat format = RowFormat.of(Schema.builder()
                    .column("k", canBeKey ? type : ColumnType.TEXT)
                    .column("v", type)
                    .key("k")
                    .build());
            Entries entries = new Entries();
            Samples.of(type).forEach(value -> TestFile.put(entries, format.current(), Mutation.NEVER, value, value));
            try (TestFile stored = TestFile.of(format, entries)) {
                entries.assertHeldBy(stored.file, random);
            }
        }
    }

    @Test
    void refusesWhatItCannotHold() {
        try (FileOutput out = new FileOutput(new SimulatedDirectory(), "f", FileKind.STRIPES)) {
            StripeWriter writer = new StripeWriter(out, RowFormat.RAW, Long.MAX_VALUE);
            assertThrows(IllegalStateException.class, writer::finish);
            Entries one = new Entries().put(new byte[] {1}, new byte[0]);
            one.writeTo(writer);
            assertThrows(IllegalArgumentException.class, () -> one.writeTo(writer));
            assertThrows(
                    IllegalArgumentException.class,
                    () -> new Entries().put(new byte[] {2}, null).writeTo(writer));
            Entries large = new Entries().put(new byte[] {2}, new byte[StripeWriter.MAX_VALUE_BYTES + 1]);
            assertThrows(LimitException.class, () -> large.writeTo(writer));
        }
    }

    @Test
    void useAfterCloseIsNotMistakenForDamage() {
        TestFile stored = TestFile.of(RowFormat.RAW, new Entries().put(new byte[1], new byte[1]));
        assertTrue(stored.file.find(new Lookup(new byte[1])));
        stored.close();
        assertThrows(IllegalStateException.class, () -> stored.file.find(new Lookup(new byte[1])));
    }

    @Test
    void theExampleOnTheFormatPageIsWhatGetsWritten() {
        RowFormat format = RowFormat.of(Schema.builder()
                .column("id", ColumnType.INT)
                .column("city", ColumnType.TEXT)
                .key("id")
                .build());
        Entries entries = new Entries();
        TestFile.put(entries, format.current(), Mutation.NEVER, 10, "Oslo");
        TestFile.put(entries, format.current(), Mutation.NEVER, 11, null);
        TestFile.put(entries, format.current(), Mutation.NEVER, 13, "Osaka");
        byte[] bytes = TestFile.write(format, entries, Stripe.MAX_ROWS);
        // The last checksum covers the footer, which holds those of the chunks.
        assertEquals("a9000000c4f9c6f9", HexFormat.of().formatHex(bytes, 292, bytes.length));
    }
}
