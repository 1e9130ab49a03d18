package dev.basalt.crash;

import static dev.basalt.crash.Contents.bytes;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.Basalt;
import dev.basalt.Harness;
import dev.basalt.Table;
import dev.basalt.core.testing.SimulatedDirectory;
import dev.basalt.model.BasaltException;
import dev.basalt.model.CorruptionException;
import dev.basalt.model.NotFoundException;
import dev.basalt.model.StorageException;
import dev.basalt.report.RepairReport;
import dev.basalt.report.RepairReport.Loss;
import dev.basalt.store.Repairer;
import java.nio.ByteBuffer;
import java.nio.file.AccessDeniedException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(QuietLog.class)
class RepairTest {
    private final Specimen specimen = new Specimen();
    private final SimulatedDirectory disk = specimen.copy();

    private record Repaired(List<Loss> losses, NavigableMap<String, String> contents, SimulatedDirectory disk) {}

    @Test
    void aSoundStoreIsCopiedWhole() {
        Repaired repaired = repair(disk);
        assertEquals(List.of(), repaired.losses);
        assertEquals(specimen.contents, repaired.contents);
    }

    @Test
    void aFlippedByteCostsNoKeyOutsideTheReport() {
        Set<Long> entriesLostFromFlat = new TreeSet<>();
        for (String file : specimen.files()) {
            List<Integer> offsets = specimen.offsets(file, 12);
            for (int i = 0; i < offsets.size(); i += Harness.scaled(1, 5)) {
                SimulatedDirectory damaged = specimen.copy();
                Stores.flip(damaged, file, offsets.get(i), 0x10);
                Stores.at(
                        file + " flipped at " + offsets.get(i),
                        () -> repairAndCheck(damaged, file).stream()
                                .filter(loss -> loss.table().equals(Optional.of(Specimen.FLAT)))
                                .forEach(loss ->
                                        entriesLostFromFlat.add(loss.entries().orElseThrow())));
            }
        }
        assertTrue(entriesLostFromFlat.contains(1L), "a large value costs one key: " + entriesLostFromFlat);
        assertTrue(
                entriesLostFromFlat.stream().anyMatch(lost -> lost > 1 && lost < Specimen.KEYS),
                "a block costs only itself");
    }

    @Test
    void aMissingOrCutDataFileIsRefusedByNameAndCostsOnlyItsOwnKeys() {
        for (String file : specimen.tableByFile.keySet()) {
            SimulatedDirectory missing = specimen.copy();
            missing.delete(file);
            Stores.assertRefused(missing, BasaltException.class, file);
            Stores.assertNames(file, Harness.verify(missing).problems().getFirst());
            assertEquals(1, repairAndCheck(missing, file).size());

            byte[] whole = disk.contents(file);
            for (int length : List.of(0, 7, whole.length / 2, whole.length - 1)) {
                SimulatedDirectory cut = specimen.copy();
                cut.put(file, Arrays.copyOf(whole, length));
                Stores.assertRefused(cut, CorruptionException.class, file);
                assertEquals(1, repairAndCheck(cut, file).size());
            }
        }
    }

    @Test
    void aManifestWithOneGoodCopyLosesNothing() {
        byte[] whole = disk.contents("MANIFEST");
        disk.put("MANIFEST", Arrays.copyOf(whole, whole.length - 50));
        Stores.assertRefused(disk, CorruptionException.class, "MANIFEST");
        assertEquals(List.of(), repairAndCheck(disk, "MANIFEST"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void withoutAManifestEachFileIsSavedAsATable(boolean zeroed) {
        disk.delete("MANIFEST");
        if (zeroed) {
            disk.put("MANIFEST", new byte[500]);
        }
        Stores.assertRefused(disk, CorruptionException.class, "MANIFEST");
        Repaired repaired = repair(disk);

        assertEquals(1, repaired.losses.size());
        Stores.assertNames("MANIFEST", repaired.losses.getFirst().description());
        // A typed row outside a stripe file is saved as its stored bytes, which end with the value.
        for (String value : Contents.cellsOf(specimen.contents, History.TYPED).values()) {
            assertTrue(repaired.contents.values().stream().anyMatch(saved -> saved.endsWith(value)), value);
        }
        for (String table : List.of(Specimen.FLAT, History.PLAIN, History.ZSTD, Specimen.COLD)) {
            assertTrue(repaired.contents
                    .values()
                    .containsAll(Contents.cellsOf(specimen.contents, table).values()));
        }
    }

    @Test
    void filesNewerThanAStaleManifestAreSavedAsTables() {
        SimulatedDirectory stale = new SimulatedDirectory();
        byte[] manifest;
        try (Basalt db = Stores.open(stale)) {
            Table table = db.table("t");
            manifest = stale.contents("MANIFEST");
            table.put(bytes("key"), bytes("value"));
        }
        stale.put("MANIFEST", manifest);
        Repaired repaired = repair(stale);
        Stores.assertNames("MANIFEST", repaired.losses.getFirst().description());
        assertEquals("value", repaired.contents.get("file_1/key/value"));
    }

    @Test
    void aTargetThatHoldsAnythingOrASourceThatIsNoStoreIsRefused() {
        SimulatedDirectory target = new SimulatedDirectory();
        assertThrows(NotFoundException.class, () -> Repairer.repair(new SimulatedDirectory(), target, 0));
        target.put("notes.txt", bytes("mine"));
        assertThrows(StorageException.class, () -> Repairer.repair(disk, target, 0));
        assertThrows(StorageException.class, () -> Repairer.repair(disk, disk, 0));
        assertEquals(List.of("notes.txt"), target.list());
        assertEquals(Stores.image(specimen.copy()), Stores.image(disk));
    }

    @Test
    void aRepairThatIsCutShortNeverPassesForAWholeStore() {
        SimulatedDirectory target = new SimulatedDirectory();
        List<SimulatedDirectory> cuts = new ArrayList<>();
        target.setHook((_, _) -> !cuts.add(Stores.cut(target, SimulatedDirectory.Loss.REORDER)));
        Repairer.repair(disk, target, 0);
        for (SimulatedDirectory cut : cuts) {
            if (cut.list().contains("MANIFEST")) {
                assertEquals(specimen.contents, Contents.of(cut));
            } else {
                assertThrows(BasaltException.class, () -> Contents.of(cut));
            }
        }
    }

    private static Repaired repair(SimulatedDirectory damaged) {
        Map<String, ByteBuffer> before = Stores.image(damaged);
        SimulatedDirectory target = new SimulatedDirectory();
        RepairReport report = Repairer.repair(damaged, target, 0);
        assertEquals(before, Stores.image(damaged));
        assertEquals(0, damaged.openCount() + target.openCount());

        SimulatedDirectory durable = Stores.cut(target, SimulatedDirectory.Loss.DROP);
        Stores.assertSound(durable);
        try (Basalt db = Stores.open(durable)) {
            NavigableMap<String, String> contents = Contents.of(db);
            assertEquals(
                    db.tables().stream().collect(Collectors.toMap(table -> table, table ->
                            (long) Contents.cellsOf(contents, table).size())),
                    report.rowsByTable());
            return new Repaired(report.losses(), contents, durable);
        }
    }

    private List<Loss> repairAndCheck(SimulatedDirectory damaged, String file) {
        Repaired repaired = repair(damaged);
        for (Loss loss : repaired.losses) {
            Stores.assertNames(file, loss.description());
            assertEquals(Optional.ofNullable(specimen.tableByFile.get(file)), loss.table());
        }
        try (Basalt db = Stores.open(repaired.disk)) {
            assertEquals(Set.copyOf(Specimen.TABLES), Set.copyOf(db.tables()));
            for (String table : Specimen.TABLES) {
                checkTable(db, table, repaired);
            }
        }
        return repaired.losses;
    }

    private void checkTable(Basalt db, String table, Repaired repaired) {
        List<Loss> losses = repaired.losses.stream()
                .filter(loss -> loss.table().orElse(table).equals(table))
                .toList();
        long missing = 0;
        for (int number = 0; number < Specimen.KEYS; number++) {
            byte[] key = Specimen.storedKey(db, table, History.key(number));
            String cell = Specimen.cell(table, number);
            String found = repaired.contents.get(cell);
            Loss loss = losses.stream()
                    .filter(each -> each.keys().contains(key))
                    .findAny()
                    .orElse(null);
            if (loss != null && loss.table().isPresent() && table.equals(Specimen.FLAT)) {
                assertNull(found, cell + " is reported lost");
                missing++;
            } else if (!Objects.equals(specimen.contents.get(cell), found)) {
                assertNotNull(loss, cell + " is wrong, and not reported");
                assertTrue(found == null || loss.olderValuesMayShow(), cell + " is an older value");
                if (loss.table().isEmpty()) {
                    assertEquals(specimen.flushed.get(cell), found);
                }
            }
        }
        if (table.equals(Specimen.FLAT)) {
            assertEquals(
                    missing,
                    losses.stream().mapToLong(loss -> loss.entries().orElse(0)).sum());
        }
    }

    @Test
    void aFileThatMayNotBeReadIsNeitherDamageNorLoss() {
        SimulatedDirectory guarded = new SimulatedDirectory();
        try (Basalt db = Stores.open(guarded)) {
            db.table("t").put(new byte[1], new byte[1]);
        }
        for (String denied : List.of("MANIFEST", ".sst")) {
            guarded.setHook((op, name) -> {
                if (op == SimulatedDirectory.Op.OPEN && name.endsWith(denied)) {
                    throw new StorageException("cannot open " + name, new AccessDeniedException(name));
                }
                return false;
            });
            assertThrows(StorageException.class, () -> Harness.verify(guarded));
            assertThrows(StorageException.class, () -> Repairer.repair(guarded, new SimulatedDirectory(), 0));
        }
    }
}
