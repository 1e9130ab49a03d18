package dev.basalt.store.columns;

import static org.junit.jupiter.api.Assertions.*;

import dev.basalt.compaction.DataFiles;
import dev.basalt.core.Cache;
import dev.basalt.core.io.FileKind;
import dev.basalt.core.io.FileOutput;
import dev.basalt.core.testing.Entries;
import dev.basalt.core.testing.SimulatedDirectory;
import dev.basalt.sstable.SSTableWriter;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;

class SourcesTest {
    @Test
    void aFileThatIsOpenedAgainFindsItsOldMasks() {
        SimulatedDirectory directory = new SimulatedDirectory();
        for (int number = 1; number <= 3; number++) {
            try (FileOutput out = new FileOutput(directory, FileKind.SSTABLE.fileName(number), FileKind.SSTABLE)) {
                SSTableWriter writer = new SSTableWriter(out, false);
                new Entries().put(new byte[1], new byte[1]).writeTo(writer);
                writer.finish();
            }
        }
        Cache cache = new Cache(1 << 20);
        Sources sources = new Sources(cache);
        try (DataFiles files = new DataFiles(directory, cache)) {
            IntFunction<Source> opened =
                    number -> sources.of(files.openUnlisted(FileKind.SSTABLE.fileName(number), FileKind.SSTABLE));
            Source newer = opened.apply(3);
            assertSame(newer.masksOf(opened.apply(1)), newer.masksOf(opened.apply(1)));
            assertNotSame(newer.masksOf(opened.apply(1)), newer.masksOf(opened.apply(2)));
        }
    }
}
