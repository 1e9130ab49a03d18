package dev.basalt.columnar;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.columnar.encoding.Encoding;
import dev.basalt.core.FileCursor;
import dev.basalt.core.Lookup;
import dev.basalt.core.Mutation;
import dev.basalt.core.filter.FilterBinder;
import dev.basalt.core.filter.ScanCounters;
import dev.basalt.core.filter.ScanRequest;
import dev.basalt.core.io.ByteReader;
import dev.basalt.core.io.ByteWriter;
import dev.basalt.core.io.FileKind;
import dev.basalt.core.row.RowFormat;
import dev.basalt.core.testing.Entries;
import dev.basalt.core.testing.VariedTable;
import dev.basalt.model.CorruptionException;
import dev.basalt.model.Filter;
import dev.basalt.model.KeyRange;
import dev.basalt.model.Schema;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class StripeDamageTest {
    private static final int STRIPE_ROWS = VariedTable.ROWS;
    private static final int ROWS = STRIPE_ROWS + 2;
    private static final RowFormat FORMAT = RowFormat.of(VariedTable.SCHEMA);

    /** With expiry. */
    private static final int CHUNKS = VariedTable.SCHEMA.columns().size() + 1;

    private final Entries entries = new Entries();
    private final byte[] intact;

    StripeDamageTest() {
        for (int id = 0; id < ROWS; id++) {
            TestFile.put(entries, FORMAT.current(), id % 4 == 0 ? id : Mutation.NEVER, VariedTable.row(id));
        }
        intact = TestFile.write(FORMAT, entries, STRIPE_ROWS);
    }

    /** Every way to read a file, each giving something to compare. */
    private List<Function<TestFile, Object>> readings() {
        List<Function<TestFile, Object>> readings = new ArrayList<>();
        readings.add(stored -> walk(stored.file.cursor(KeyRange.all(), false)));
        readings.add(stored -> walk(stored.file.cursor(KeyRange.prefix(new byte[] {'O'}), true)));
        readings.add(stored -> stored.file.columnUsage());
        readings.add(stored -> {
            Lookup lookup = new Lookup(FORMAT.current().key("Oslo-on-the-fjord", 43));
            return List.of(stored.file.find(lookup), TestFile.comparable(lookup.value()));
        });
        Filter some = Filter.less("few", 5)
                .and(Filter.greater("runs", 0))
                .or(Filter.less("name", "name 2"))
                .and(Filter.less("city", "C").or(Filter.greater("body", "25")));
        for (Filter filter : List.of(Filter.all(), some)) {
            readings.add(stored -> {
                // A caller goes by the file's own schema, and asks only for types that it stores.
                Schema schema = stored.file.codec().schema();
                return schema.equals(FORMAT.schema())
                        ? stored.scan(new ScanRequest(
                                schema.columns(), FilterBinder.bind(filter, schema), 10, new ScanCounters()))
                        : schema;
            });
        }
        return readings;
    }

    private static List<Object> walk(FileCursor cursor) {
        List<Object> seen = new ArrayList<>();
        while (cursor.next()) {
            seen.add(List.of(
                    TestFile.comparable(cursor.copyKey()),
                    TestFile.comparable(cursor.copyValue()),
                    cursor.expiresAt()));
        }
        return seen;
    }

    /** Null if it reports damage. */
    private static <T> T unlessDamaged(Supplier<T> reading) {
        try {
            return reading.get();
        } catch (CorruptionException e) {
            assertEquals("f", e.file().getFileName().toString());
            return null;
        }
    }

    @Test
    void theFileUnderTestUsesEveryEncoding() {
        try (TestFile stored = new TestFile(intact)) {
            assertEquals(
                    Stream.of(Encoding.values()).map(Encoding::label).collect(Collectors.toSet()),
                    IntStream.range(0, CHUNKS)
                            .mapToObj(stored::encodings)
                            .flatMap(Set::stream)
                            .collect(Collectors.toSet()));
        }
    }

    @Test
    void everyFlippedByteGivesTheRightAnswerOrIsReported() {
        List<Function<TestFile, Object>> readings = readings();
        List<Object> right;
        try (TestFile stored = new TestFile(intact)) {
            right = readings.stream().map(reading -> reading.apply(stored)).toList();
        }
        for (int at = 0; at < intact.length; at++) {
            byte[] bytes = intact.clone();
            bytes[at] ^= (byte) (1 << (at % 8));
            try (TestFile stored = unlessDamaged(() -> new TestFile(bytes))) {
                for (int i = 0; stored != null && i < readings.size(); i++) {
                    Function<TestFile, Object> reading = readings.get(i);
                    Object answer = unlessDamaged(() -> reading.apply(stored));
                    assertTrue(answer == null || answer.equals(right.get(i)), "byte " + at);
                }
                if (stored != null) {
                    assertThrows(CorruptionException.class, stored.file::verify, "byte " + at);
                }
            }
        }
    }

    @Test
    void malformedBytesBehindValidChecksumsThrowNothingButCorruption() {
        List<Function<TestFile, Object>> readings = readings();
        int reported = 0;
        for (int at = FileKind.HEADER_BYTES; at < intact.length - 8; at++) {
            byte[] bytes = intact.clone();
            bytes[at] ^= (byte) (at % 2 == 0 ? 0x7F : 0xFF);
            byte[] sealed = reseal(bytes);
            try (TestFile stored = unlessDamaged(() -> new TestFile(sealed))) {
                if (stored != null) {
                    readings.forEach(reading -> unlessDamaged(() -> reading.apply(stored)));
                    reported += passesVerify(stored) ? 0 : 1;
                }
            } catch (RuntimeException e) {
                throw new AssertionError("byte " + at, e);
            }
        }
        assertTrue(reported > intact.length / 4);
    }

    private static boolean passesVerify(TestFile stored) {
        return null
                != unlessDamaged(() -> {
                    stored.file.verify();
                    return true;
                });
    }

    @Test
    void verifyFindsStatisticsAndAnIndexThatDoNotMatchTheData() {
        int firstVectorMin = FileKind.HEADER_BYTES + 1;
        int firstChunkMin = entriesOffset() + Long.BYTES;
        int lastIndexKey = entriesOffset() - 1;
        for (int at : new int[] {firstVectorMin, firstChunkMin, lastIndexKey}) {
            byte[] bytes = intact.clone();
            bytes[at]++;
            try (TestFile stored = new TestFile(reseal(bytes))) {
                assertFalse(passesVerify(stored), "byte " + at);
            }
        }
        try (TestFile stored = new TestFile(reseal(intact.clone()))) {
            assertTrue(passesVerify(stored));
        }
    }

    @Test
    void aDamagedStripeCostsNoOtherAndKeysNeedNoValues() {
        for (int damaged = 0; damaged < 2; damaged++) {
            byte[] bytes = intact.clone();
            bytes[(int) entry(damaged * CHUNKS).offset()]++;
            bytes[(int) entry((1 - damaged) * CHUNKS + 5).offset()]++;
            try (TestFile stored = new TestFile(bytes)) {
                byte[] boundary = stored.file.partBoundaries().getFirst();
                KeyRange other = damaged == 0 ? KeyRange.from(boundary) : KeyRange.before(boundary);
                assertEquals(
                        damaged == 0 ? ROWS - STRIPE_ROWS : STRIPE_ROWS,
                        walk(stored.file.keyCursor(other)).size());
            }
        }
    }

    private int entriesOffset() {
        return intact.length - 8 - 2 * CHUNKS * ChunkEntry.BYTES;
    }

    private ChunkEntry entry(int chunk) {
        return ChunkEntry.read(
                new ByteReader(intact, entriesOffset() + chunk * ChunkEntry.BYTES, ChunkEntry.BYTES), ROWS);
    }

    /** Makes every checksum right again. */
    private byte[] reseal(byte[] bytes) {
        ByteBuffer buffer = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        for (int chunk = 0; chunk < 2 * CHUNKS; chunk++) {
            ChunkEntry entry = entry(chunk);
            int checksum = new ByteWriter()
                    .raw(bytes, (int) entry.offset(), entry.length())
                    .checksum();
            buffer.putInt(entriesOffset() + chunk * ChunkEntry.BYTES + 28, checksum);
        }
        int footerBytes = buffer.getInt(bytes.length - 8);
        ByteWriter frame = new ByteWriter()
                .raw(bytes, 0, FileKind.HEADER_BYTES)
                .raw(bytes, bytes.length - 8 - footerBytes, footerBytes + 4);
        buffer.putInt(bytes.length - 4, frame.checksum());
        return bytes;
    }
}
