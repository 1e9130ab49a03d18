package dev.basalt.core.io;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalSyncedFileTest {
    private static final int FILE_BYTES = 3 << 20;

    @TempDir
    Path root;

    @Test
    void eachSyncLeavesAllThatWasWrittenAndZerosElsewhere() throws IOException {
        Random random = new Random(1);
        byte[] expected = new byte[FILE_BYTES];
        try (Directory.OverwriteFile file = new LocalDirectory(root).createSized("log", FILE_BYTES, true)) {
            int end = 0;
            while (end < FILE_BYTES) {
                // Mostly at the end, but also over earlier bytes, across the end and after a gap.
                int position = Math.clamp(end + (random.nextBoolean() ? 0 : random.nextInt(-300, 300)), 0, FILE_BYTES);
                int most = random.nextInt(40) == 0 ? 600_000 : 3000;
                byte[] bytes = new byte[1 + Math.min(random.nextInt(most), FILE_BYTES - position)];
                random.nextBytes(bytes);
                file.write(position, bytes, 1, bytes.length - 1);
                System.arraycopy(bytes, 1, expected, position, bytes.length - 1);
                end = Math.max(end, position + bytes.length - 1);
                if (end == FILE_BYTES || random.nextInt(10) == 0) {
                    file.sync(position, bytes.length - 1);
                    assertArrayEquals(expected, Files.readAllBytes(root.resolve("log")));
                }
            }
        }
    }
}
