package dev.basalt.formats.bson;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.basalt.formats.binary.SourceType;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Recent members' names, which nearly every document repeats. */
final class Names {
    private static final int SLOTS = 1024;

    private final byte[] @Nullable [] spellings = new byte[SLOTS][];
    private final String[] names = new String[SLOTS];

    String of(byte[] bytes, int start, int end, int hash) {
        int slot = hash & (SLOTS - 1);
        byte[] known = spellings[slot];
        if (known == null || !Arrays.equals(known, 0, known.length, bytes, start, end)) {
            SourceType.checkText(bytes, start, end - start);
            spellings[slot] = Arrays.copyOfRange(bytes, start, end);
            names[slot] = new String(bytes, start, end - start, UTF_8);
        }
        return names[slot];
    }
}
