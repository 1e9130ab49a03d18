package dev.basalt.bulk.load;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.core.EntryCursor;
import dev.basalt.core.Mutation;
import dev.basalt.core.io.ByteWriter;
import dev.basalt.core.io.LocalDirectory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EntrySorterTest {
    @TempDir
    Path dir;

    /** Keys of few, zero-heavy bytes share long prefixes, end at every depth and repeat. */
    @ParameterizedTest
    @CsvSource({"0,1000", "1,1000", "3000,100", "20000,30000", "20000,10000000"})
    void agreesWithATreeMap(int count, long chunkBytes) {
        Random random = new Random(count);
        TreeMap<byte[], Integer> model = new TreeMap<>(Arrays::compareUnsigned);
        Set<List<Long>> repeats = new HashSet<>();
        LocalDirectory directory = new LocalDirectory(dir);
        try (EntrySorter sorter = new EntrySorter(directory, "runs", chunkBytes)) {
            for (int i = 0; i < count; i++) {
                byte[] key = new byte[random.nextInt(30)];
                for (int at = 0; at < key.length; at++) {
                    key[at] = (byte) (random.nextInt(8) == 0 ? random.nextInt(3) - 1 : 0);
                }
                sorter.add(new ByteWriter().raw(key), new ByteWriter().raw(value(i)), expiry(i));
                Integer earlier = model.put(key, i);
                if (earlier != null) {
                    repeats.add(List.of((long) earlier, (long) i));
                }
            }
            EntryCursor sorted =
                    sorter.sorted((_, _, earlier, later) -> assertTrue(repeats.remove(List.of(earlier, later))));
            model.forEach((key, number) -> {
                assertTrue(sorted.next());
                assertArrayEquals(key, sorted.copyKey());
                assertArrayEquals(value(number), sorted.copyValue());
                assertEquals(expiry(number), sorted.expiresAt());
            });
            assertFalse(sorted.next());
            assertEquals(Set.of(), repeats);
        }
        assertEquals(List.of(), directory.list());
    }

    private static byte[] value(int number) {
        return String.valueOf(number)
                .repeat(number == 777 ? 100_000 : number % 3)
                .getBytes(StandardCharsets.UTF_8);
    }

    private static long expiry(int number) {
        return number % 7 == 0 ? number : Mutation.NEVER;
    }
}
