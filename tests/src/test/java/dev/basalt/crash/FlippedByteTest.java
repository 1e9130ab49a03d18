package dev.basalt.crash;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.basalt.Basalt;
import dev.basalt.Harness;
import dev.basalt.core.testing.SimulatedDirectory;
import dev.basalt.model.CorruptionException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(QuietLog.class)
class FlippedByteTest {
    private final Specimen specimen = new Specimen();
    private final Set<String> failedPaths = new TreeSet<>();

    @Test
    void aFlippedByteGivesTheRightAnswerOrAnErrorThatNamesTheFile() {
        assertEquals(specimen.contents, Contents.of(specimen.copy()));
        Stores.assertSound(specimen.copy());
        Random random = new Random(Harness.seed());
        int flips = 0;
        for (String file : specimen.files()) {
            for (int offset : specimen.offsets(file, 25)) {
                SimulatedDirectory disk = specimen.copy();
                int mask = random.nextBoolean() ? 1 << random.nextInt(8) : 1 + random.nextInt(255);
                Stores.flip(disk, file, offset, mask);
                Stores.at(file + " with " + mask + " flipped at " + offset, () -> check(disk, file));
                flips++;
            }
        }
        System.out.println(flips + " flipped bytes in " + specimen.files().size() + " files");
        Set<String> expected = new TreeSet<>(List.of("open MANIFEST", "open .wal"));
        for (String path : List.of("open", "get", "scan", "reverse scan", "column scan", "compaction")) {
            expected.addAll(List.of(path + " .sst", path + " .stripes"));
        }
        assertEquals(expected, failedPaths);
    }

    private void check(SimulatedDirectory disk, String file) {
        List<String> problems = Harness.verify(disk).problems();
        problems.forEach(problem -> Stores.assertNames(file, problem));
        Map<String, ByteBuffer> before = Stores.image(disk);
        boolean refused = fails("open", file, () -> {
            try (Basalt db = Stores.open(disk)) {
                checkOpen(db, file);
            }
        });
        assertEquals(0, disk.openCount());
        if (refused) {
            assertEquals(before, Stores.image(disk));
        }
        // A log's unused mark, and its last record, may be damaged unnoticed.
        assertEquals(refused || !file.endsWith(".wal"), !problems.isEmpty(), "whether verify reports it");
    }

    private void checkOpen(Basalt db, String file) {
        String table = specimen.tableByFile.get(file);
        if (table == null) {
            assertEquals(specimen.contents, Contents.of(db));
            return;
        }
        read(db, table, file);
        fails("compaction", file, db::compact);
        read(db, table, file);
    }

    private void read(Basalt db, String table, String file) {
        NavigableMap<String, String> cells = Contents.cellsOf(specimen.contents, table);
        fails("column scan", file, () -> assertEquals(cells, Contents.byColumn(db, table)));
        fails("reverse scan", file, () -> assertEquals(cells, Contents.byScan(db, table, true)));
        fails("scan", file, () -> assertEquals(cells, Contents.byScan(db, table, false)));
        for (int number = 0; number < Specimen.KEYS; number += 5) {
            String key = History.key(number);
            String cell = Specimen.cell(table, number);
            fails(
                    "get",
                    file,
                    () -> assertEquals(
                            cells.get(cell), Contents.byGet(db, table, key).get(cell)));
        }
    }

    private boolean fails(String path, String file, Runnable call) {
        try {
            call.run();
            return false;
        } catch (CorruptionException e) {
            assertEquals(Path.of("simulated", file), e.file());
            failedPaths.add(path + " " + file.replaceAll("\\d", ""));
            return true;
        }
    }
}
