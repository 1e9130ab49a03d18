package dev.basalt.bench.suite;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.bench.side.Keyspace;
import dev.basalt.bench.side.Side;
import dev.basalt.bench.side.Store;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.LongStream;
import java.util.zip.Deflater;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class WorkloadTest {
    private static final int COUNT = 300;

    @TempDir
    Path directory;

    @ParameterizedTest
    @EnumSource
    void keysAreDistinctAndSortAsTheirIds(KeyShape shape) {
        Entries entries = new Entries(shape, 25_000, 16);
        byte[] previous = {};
        for (long id : entries.sortedIds()) {
            byte[] key = entries.key(id).clone();
            assertTrue(Arrays.compareUnsigned(previous, key) < 0);
            assertEquals(id, shape.idOf(key));
            previous = key;
        }
        assertArrayEquals(previous, entries.key(entries.lastId()));
    }

    @Test
    void prefixedKeysNameATenantAndAUser() {
        assertEquals("tenant/0042/user/000123", new String(new Entries(KeyShape.PREFIXED, 1, 16).key(420_123), UTF_8));
    }

    @Test
    void valuesCompressToAboutHalf() {
        Entries entries = new Entries(KeyShape.RANDOM, COUNT, Entries.VALUE_BYTES);
        ByteBuffer values = ByteBuffer.allocate(COUNT * Entries.VALUE_BYTES);
        LongStream.range(0, COUNT).forEach(index -> values.put(entries.value(entries.id(index))));
        try (Deflater deflater = new Deflater()) {
            deflater.setInput(values.array());
            deflater.finish();
            assertEquals(0.5, (double) deflater.deflate(new byte[values.capacity()]) / values.capacity(), 0.05);
        }
    }

    @Test
    void aWrongAnswerFails() {
        Entries entries = new Entries(KeyShape.RANDOM, COUNT, Entries.VALUE_BYTES);
        try (Store store = Side.BASALT.open(directory, Store.Mode.BUFFERED, 1)) {
            Keyspace table = store.table(0);
            Workload workload = new Workload(table, entries);
            workload.putAllInBatches();
            workload.scanAll();
            workload.scanAllReverse();
            LongStream.range(0, COUNT)
                    .forEach(workload.rangeReader().andThen(workload::getRandom).andThen(workload::getAbsent));

            workload.delete(7);
            assertThrows(WrongAnswer.class, () -> workload.get(7));
            assertThrows(WrongAnswer.class, () -> workload.seek(7, 7));
            assertThrows(WrongAnswer.class, workload::scanAll);

            table.put(entries.key(entries.id(7)), entries.value(entries.id(8)));
            assertThrows(WrongAnswer.class, () -> workload.get(7));
            assertThrows(WrongAnswer.class, workload::scanAllReverse);

            workload.put(COUNT);
            assertThrows(WrongAnswer.class, () -> workload.getAbsent(0));

            entries.nextVersion();
            assertThrows(WrongAnswer.class, () -> workload.get(0));
        }
    }
}
