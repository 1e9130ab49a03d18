package dev.basalt.core;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class KeysTest {
    @Test
    void orderIsThatOfUnsignedBytesAndIgnoresWhatFollowsTheLength() {
        Random random = new Random(1);
        for (int i = 0; i < 50_000; i++) {
            byte[] a = new byte[random.nextInt(1, 30)];
            random.nextBytes(a);
            byte[] b = a.clone();
            b[random.nextInt(b.length)] ^= (byte) (1 << random.nextInt(9));
            int aLength = random.nextInt(a.length + 1);
            int bLength = random.nextInt(b.length + 1);
            assertEquals(
                    Integer.signum(Arrays.compareUnsigned(a, 0, aLength, b, 0, bLength)),
                    Integer.signum(Keys.compare(a, aLength, b, bLength)));
            assertEquals(Keys.hash(Arrays.copyOf(a, aLength), aLength), Keys.hash(a, aLength));
        }
    }

    @Test
    void aHeadIsEightBytesPaddedWithZeros() {
        byte[] key = new byte[20];
        new Random(2).nextBytes(key);
        for (int end = 0; end <= key.length; end++) {
            byte[] padded = Arrays.copyOf(Arrays.copyOf(key, end), 40);
            for (int from = 0; from < 30; from++) {
                assertEquals(ByteBuffer.wrap(padded).getLong(from), Keys.head(key, from, end));
            }
        }
    }

    @Test
    void similarKeysHashApartAndEvenly() {
        assertSpread(i -> ByteBuffer.allocate(4).putInt(i).array());
        assertSpread(i -> ByteBuffer.allocate(16).putInt(12, i).array());
        assertSpread(i -> ByteBuffer.allocate(24).putInt(0, Integer.reverse(i)).array());
        assertSpread(
                i -> ByteBuffer.allocate(16).putLong(i >> 8).putLong(i & 255).array());
        assertSpread(i -> ("tenant/" + i % 100 + "/user/" + i / 100).getBytes(UTF_8));
        assertSpread(i -> Arrays.copyOf(new byte[] {(byte) (i >> 8)}, 1 + (i & 255)));
    }

    private static void assertSpread(IntFunction<byte[]> keys) {
        long[] hashes = IntStream.range(0, 1 << 16)
                .mapToObj(keys)
                .mapToLong(key -> Keys.hash(key, key.length))
                .toArray();
        assertEquals(hashes.length, LongStream.of(hashes).distinct().count());
        for (int shift = 0; shift <= 56; shift += 4) {
            int[] buckets = new int[256];
            for (long hash : hashes) {
                buckets[(int) (hash >>> shift) & 255]++;
            }
            // With 255 degrees of freedom, chance gives 255 with a deviation of 23.
            double chiSquare = IntStream.of(buckets)
                    .mapToDouble(n -> (n - 256.0) * (n - 256.0) / 256)
                    .sum();
            assertTrue(chiSquare < 370, "bits from " + shift + " give " + chiSquare);
        }
    }
}
