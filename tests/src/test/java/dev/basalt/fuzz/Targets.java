package dev.basalt.fuzz;

import com.code_intelligence.jazzer.api.FuzzedDataProvider;
import dev.basalt.core.io.FileKind;
import dev.basalt.core.row.RowFormat;
import dev.basalt.jvm.Numbered;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Jazzer's entry points, one for each file format. */
public final class Targets {
    private Targets() {}

    /** The write-ahead log, through recovery. */
    public static final class Log {
        private static final Map<String, byte[]> STORE = ValidFiles.store();
        private static final String NAME = STORE.keySet().stream()
                .filter(name -> FileKind.LOG.numberOf(name) >= 0)
                .findFirst()
                .orElseThrow();
        private static final byte[] WRITTEN = withoutTrailingZeros(STORE.get(NAME));

        private Log() {}

        public static void fuzzerTestOneInput(FuzzedDataProvider input) {
            int length = input.consumeInt(0, 7) == 7 ? input.consumeInt(0, WRITTEN.length) : STORE.get(NAME).length;
            Readings.ofStore(STORE, NAME, Arrays.copyOf(Mutator.mutate(WRITTEN, input), length));
        }

        private static byte[] withoutTrailingZeros(byte[] bytes) {
            int length = bytes.length;
            while (bytes[length - 1] == 0) {
                length--;
            }
            return Arrays.copyOf(bytes, length);
        }
    }

    /** The manifest, and all that trusts what it says. */
    public static final class Manifest {
        private static final Map<String, byte[]> STORE = ValidFiles.store();

        private Manifest() {}

        public static void fuzzerTestOneInput(FuzzedDataProvider input) {
            Readings.ofStore(STORE, "MANIFEST", Mutator.mutate(STORE.get("MANIFEST"), input));
        }
    }

    /** SSTables of one block, of several, and compressed. */
    public static final class Rows {
        private static final List<byte[]> FILES = List.of(
                ValidFiles.sstable(12, 4, false),
                ValidFiles.sstable(150, 60, false),
                ValidFiles.sstable(150, 200, true));

        private Rows() {}

        public static void fuzzerTestOneInput(FuzzedDataProvider input) {
            byte[] key = Numbered.key(input.consumeInt(0, 255));
            Readings.ofFile(FileKind.SSTABLE, Mutator.mutate(input.pickValue(FILES), input), key);
        }
    }

    /** Stripe files of short strings, of long ones, of two vectors, of every encoding, and of split JSON. */
    public static final class Stripes {
        private static final List<byte[]> FILES = List.of(
                ValidFiles.stripes(12, 1),
                ValidFiles.stripes(40, 40),
                ValidFiles.stripes(1030, 1),
                ValidFiles.stripesOfEveryEncoding(),
                ValidFiles.stripesOfDocuments());

        private Stripes() {}

        public static void fuzzerTestOneInput(FuzzedDataProvider input) {
            byte[] key = RowFormat.of(ValidFiles.SCHEMA).current().key("Oslo-on-the-fjord", input.consumeInt(0, 40));
            Readings.ofFile(FileKind.STRIPES, Mutator.mutate(input.pickValue(FILES), input), key);
        }
    }
}
