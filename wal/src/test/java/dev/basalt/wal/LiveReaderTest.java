package dev.basalt.wal;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.basalt.core.io.Directory;
import dev.basalt.core.io.LocalDirectory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A second process that has opened the logs, and replays them while the writer goes on. */
class LiveReaderTest {
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aLogThatIsRetiredBeforeTheNextSyncStillEndsInItsSeal(boolean synced, @TempDir Path path)
            throws InterruptedException {
        Directory local = new LocalDirectory(path);
        List<String> history = new ArrayList<>();
        try (WriteAheadLog log = new WriteAheadLog(local, Histories.FIRST, 1 << 20, synced)) {
            Histories.append(log, history, Histories.put(1, 200_000));
            log.awaitDurable(Histories.append(log, history, Histories.put(2, 200_000)));
            while (!local.list().contains(Histories.name(Histories.FIRST + 1))) {
                Thread.sleep(1);
            }
            try (LogReplay reader = LogReplay.open(local, Histories.FIRST)) {
                log.retireBefore(log.rotate());
                log.awaitDurable(Histories.append(log, history, Histories.put(3, 10)));
                log.awaitDurable(Histories.append(log, history, Histories.put(4, 10)));
                List<String> replayed = new ArrayList<>();
                reader.replay(batch -> replayed.add(Histories.describe(batch)));
                assertEquals(history, replayed);
            }
        }
    }
}
