package dev.basalt.sstable;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.basalt.core.Cache;
import dev.basalt.core.RangeSet;
import dev.basalt.core.io.FileKind;
import dev.basalt.core.io.FileOutput;
import dev.basalt.core.io.MappedFile;
import dev.basalt.core.testing.Entries;
import dev.basalt.core.testing.SimulatedDirectory;
import java.util.Arrays;
import java.util.Random;
import java.util.function.Consumer;

/** Writes entries to SSTables in memory, and makes the entries that several tests use. */
final class Tables {
    static final String NAME = "000001.sst";

    private Tables() {}

    static byte[] write(Entries entries, boolean compress) {
        return write(entries, compress, RangeSet.EMPTY);
    }

    static byte[] write(Entries entries, boolean compress, RangeSet deletes) {
        SimulatedDirectory directory = new SimulatedDirectory();
        try (FileOutput out = new FileOutput(directory, NAME, FileKind.SSTABLE)) {
            SSTableWriter writer = new SSTableWriter(out, compress);
            entries.writeTo(writer);
            writer.setRangeDeletes(deletes);
            writer.finish();
        }
        return directory.contents(NAME);
    }

    static MappedFile map(byte[] bytes) {
        SimulatedDirectory directory = new SimulatedDirectory();
        directory.put(NAME, bytes);
        return MappedFile.open(directory, NAME, FileKind.SSTABLE);
    }

    static void read(byte[] bytes, Consumer<SSTable> reader) {
        try (MappedFile file = map(bytes)) {
            reader.accept(SSTable.open(file, new Cache(1 << 20)));
        }
    }

    static byte[] text(String text) {
        return text.getBytes(UTF_8);
    }

    static byte[] key(int number) {
        return text("key" + (1_000_000 + number));
    }

    static byte[] noise(Random random, int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return bytes;
    }

    /** Keys 0, 2, 4 and so on, with values that compress. */
    static Entries evenKeys(int count, int valueBytes) {
        Entries entries = new Entries();
        for (int i = 0; i < count; i++) {
            entries.put(key(2 * i), Arrays.copyOf(key(i), valueBytes));
        }
        return entries;
    }
}
