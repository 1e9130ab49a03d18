package dev.basalt.columnar;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.columnar.encoding.Encoding;
import dev.basalt.core.Lookup;
import dev.basalt.core.row.RowFormat;
import dev.basalt.core.testing.Entries;
import dev.basalt.model.CorruptionException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ChunkPagesTest {
    private static final int ROWS = 1500;
    private static final int PAGE_BYTES = 4096;

    enum Value {
        NOISE,
        NOISE_TWICE,
        HEX_DIGITS,
        FEW_HEX_DIGITS;

        byte[] next(Random random) {
            byte[] bytes = new byte[this == FEW_HEX_DIGITS ? 30 : 100];
            random.nextBytes(bytes);
            if (this == NOISE_TWICE) {
                System.arraycopy(bytes, 0, bytes, 50, 50);
            } else if (this != NOISE) {
                IntStream.range(0, bytes.length).forEach(i -> bytes[i] = (byte) Character.forDigit(bytes[i] & 15, 16));
            }
            return bytes;
        }
    }

    private final Map<byte[], byte[]> rows = new TreeMap<>(Arrays::compareUnsigned);

    private byte[] write(Value kind) {
        Random random = new Random(1);
        Entries entries = new Entries();
        while (rows.size() < ROWS) {
            byte[] key = new byte[16];
            random.nextBytes(key);
            rows.put(key, kind.next(random));
            entries.put(key, rows.get(key));
        }
        return TestFile.write(RowFormat.RAW, entries, Stripe.MAX_ROWS);
    }

    /** Returns how many of the gets reported damage. All others gave the right value. */
    private int getAll(TestFile stored) {
        int reported = 0;
        for (Map.Entry<byte[], byte[]> row : rows.entrySet()) {
            Lookup lookup = new Lookup(row.getKey());
            try {
                assertTrue(stored.file.find(lookup), HexFormat.of().formatHex(row.getKey()));
                assertArrayEquals(row.getValue(), lookup.value());
            } catch (CorruptionException e) {
                reported++;
            }
        }
        return reported;
    }

    @ParameterizedTest
    @EnumSource
    void onlyFramesThatNeedEntropyCodingAreCached(Value kind) {
        try (TestFile stored = new TestFile(write(kind))) {
            assertEquals(0, getAll(stored));
            assertEquals(
                    switch (kind) {
                        case NOISE -> Encoding.PLAIN;
                        case NOISE_TWICE, HEX_DIGITS -> Encoding.ZSTD_FRAMES;
                        case FEW_HEX_DIGITS -> Encoding.FSST;
                    },
                    stored.file.stripeAt(0).entry(1).encoding());
            long symbolTables = kind == Value.FEW_HEX_DIGITS ? 1 : 0;
            assertEquals(kind == Value.HEX_DIGITS, stored.cache.usage().loads() > symbolTables);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aFlippedByteInTheStringsCostsOnlyTheRowsNearIt(Value kind) {
        byte[] intact = write(kind);
        for (int column = 0; column < 2; column++) {
            ChunkEntry entry;
            try (TestFile stored = new TestFile(intact)) {
                entry = stored.file.stripeAt(0).entry(column);
            }
            assertTrue(entry.pagedBytes() > 4 * PAGE_BYTES);
            int from = (int) entry.offset() + entry.headBytes();
            int last = from + entry.pagedBytes() - 1;
            int boundary = Math.ceilDiv(from + PAGE_BYTES, PAGE_BYTES) * PAGE_BYTES;
            for (int at : new int[] {from, boundary - 1, boundary, last - Long.BYTES, last}) {
                byte[] bytes = intact.clone();
                bytes[at] ^= 1;
                try (TestFile stored = new TestFile(bytes)) {
                    int reported = getAll(stored);
                    assertTrue((reported > 0 || at == last) && reported < ROWS / 3, reported + " at " + at);
                    assertThrows(CorruptionException.class, stored.file::verify);
                }
            }
        }
    }
}
