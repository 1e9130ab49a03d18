package dev.basalt.compaction;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.basalt.core.Cache;
import dev.basalt.core.RangeSet;
import dev.basalt.core.row.RowFormat;
import dev.basalt.core.testing.Entries;
import dev.basalt.core.testing.SimulatedDirectory;
import dev.basalt.model.KeyRange;
import org.junit.jupiter.api.Test;

class HeatTest {
    private static final int WINDOW_MILLIS = 8000;

    private static Slice file(DataFiles files, int prefix, int count) {
        Entries entries = new Entries();
        for (int i = 0; i < count; i++) {
            entries.put(new byte[] {(byte) prefix, (byte) i}, new byte[1]);
        }
        return new RunWriter(files, RowFormat.RAW, false, 1 << 20, 0, () -> false)
                .writeUpper(entries.cursor(KeyRange.all(), false), RangeSet.EMPTY, 1 << 20)
                .getFirst();
    }

    private static KeyRange under(int prefix) {
        return KeyRange.prefix(new byte[] {(byte) prefix});
    }

    @Test
    void manyFlushesShareTheirSamplesAndStillTellWhereTheWritesWent() {
        try (DataFiles files = new DataFiles(new SimulatedDirectory(), new Cache(0))) {
            Heat heat = new Heat(WINDOW_MILLIS, 0);
            Slice busy = file(files, 1, 150);
            Slice calm = file(files, 3, 50);
            for (int millis = 0; millis < 2000; millis++) {
                heat.noteFlush(millis % 2 == 0 ? busy : calm, millis);
            }
            // Two periods of 100,000 writes, in 256 samples each.
            assertEquals(100_000 / 256.0, heat.writesPerSample(2000), 1);
            assertEquals(150_000, heat.writesIn(under(1), 2000), 10_000);
            assertEquals(0, heat.writesIn(under(2), 2000));
            assertEquals(50_000, heat.writesIn(under(3), 2000), 10_000);
            assertEquals(100_000, heat.writesIn(KeyRange.all(), 1000 + WINDOW_MILLIS), 1);
            assertEquals(0, heat.writesIn(KeyRange.all(), 2000 + WINDOW_MILLIS));
        }
    }
}
