package dev.basalt.formats.binary;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.ThreadMXBean;
import dev.basalt.formats.spi.InputFile;
import dev.basalt.formats.spi.RowInput;
import dev.basalt.model.FormatException;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import java.util.function.Function;

/** Overwrites bytes of a good file. Where a format has no checksum the file may still read, but then as valid values. */
public final class Damage {
    private static final long MAX_ALLOCATED_BYTES = 64 << 20;

    private Damage() {}

    public static void assertMetPlainly(Function<InputFile, RowInput> reader, Path good, Path damaged, int rounds)
            throws IOException {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        byte[] whole = Files.readAllBytes(good);
        Sample.read(reader, good);
        int refused = 0;
        for (int seed = 0; seed < rounds; seed++) {
            Random random = new Random(seed * 7919L);
            byte[] bytes = whole.clone();
            // The second is a large length, whether it is read as a varint or as a little-endian int.
            byte[] patch = random.nextBoolean()
                    ? new byte[] {(byte) random.nextInt()}
                    : new byte[] {-2, -1, -1, (byte) (random.nextBoolean() ? 0x7F : 0xFF), 1};
            System.arraycopy(patch, 0, bytes, random.nextInt(bytes.length - patch.length), patch.length);
            Files.write(damaged, bytes);
            long before = threads.getCurrentThreadAllocatedBytes();
            try {
                Sample.read(reader, damaged).batches();
            } catch (FormatException e) {
                if (e.getCause() instanceof Error) {
                    throw new AssertionError("seed " + seed, e.getCause());
                }
                refused++;
                assertFalse(e.getMessage().contains("Exception"), e.getMessage());
            }
            long allocated = threads.getCurrentThreadAllocatedBytes() - before;
            assertTrue(allocated < MAX_ALLOCATED_BYTES, "seed " + seed + " took " + allocated + " bytes");
        }
        assertTrue(refused > 0);
    }
}
