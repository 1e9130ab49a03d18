package dev.basalt.crash;

import static dev.basalt.crash.Contents.bytes;
import static dev.basalt.crash.History.key;

import dev.basalt.Basalt;
import dev.basalt.Batch;
import dev.basalt.Harness;
import dev.basalt.core.testing.SimulatedDirectory;
import dev.basalt.model.ColumnType;
import dev.basalt.model.KeyRange;
import dev.basalt.model.Schema;
import dev.basalt.model.TableOptions;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * A store as a killed process leaves it, with every kind of file. Each table has a base of several blocks; all but
 * {@link #FLAT} also have an upper run with deletes, and writes in the log.
 */
final class Specimen {
    static final String FLAT = "flat";
    static final String COLD = "cold";
    static final List<String> TABLES = List.of(FLAT, History.PLAIN, History.ZSTD, COLD, History.TYPED);
    static final int KEYS = 150;

    final NavigableMap<String, String> contents = new TreeMap<>();

    /** The contents before the writes that are in the log alone. */
    final NavigableMap<String, String> flushed;

    final Map<String, String> tableByFile = new TreeMap<>();

    private final SimulatedDirectory disk;
    private final Random random = new Random(Harness.seed());

    Specimen() {
        SimulatedDirectory live = new SimulatedDirectory();
        // Background work would merge the upper runs away, and a smaller budget would flush the log.
        try (Basalt db = Stores.open(live)) {
            db.table(
                    History.TYPED,
                    Schema.builder()
                            .column("key", ColumnType.TEXT)
                            .column("value", ColumnType.TEXT)
                            .key("key")
                            .build());
            for (String table : TABLES) {
                contents.put(table, Contents.BYTE_COLUMNS);
                boolean cold = table.equals(COLD) || table.equals(History.TYPED);
                IntStream.range(0, KEYS).forEach(number -> put(db, table, number));
                db.configure(
                        table,
                        new TableOptions(
                                cold ? TableOptions.LayoutPolicy.COLUMNS : TableOptions.LayoutPolicy.ROWS,
                                table.equals(History.ZSTD)));
                db.cool();
            }
            change(db, 0);
            db.flush();
            flushed = new TreeMap<>(contents);
            change(db, 30);
            // Only a later record proves that one was synced, so the last is a write that changes nothing.
            db.table(FLAT).delete(bytes("absent"));
            TABLES.forEach(table -> Stores.listedFiles(db, table).forEach(file -> tableByFile.put(file, table)));
            disk = Stores.copy(live);
        }
    }

    SimulatedDirectory copy() {
        return Stores.copy(disk);
    }

    List<String> files() {
        return Stores.files(disk, "MANIFEST", ".wal", ".sst", ".stripes");
    }

    /** Every offset that holds anything in the long form; otherwise some, with both ends. */
    List<Integer> offsets(String file, int quickCount) {
        byte[] bytes = disk.contents(file);
        int end = bytes.length;
        while (file.endsWith(".wal") && bytes[end - 1] == 0) {
            end--;
        }
        int stride = Harness.scaled(Math.ceilDiv(end, quickCount), 1);
        int length = end;
        return IntStream.concat(
                        IntStream.of(4, end - 1, end - 12),
                        IntStream.iterate(random.nextInt(stride), at -> at < length, at -> at + stride))
                .distinct()
                .boxed()
                .toList();
    }

    private void change(Basalt db, int shift) {
        for (String table : TABLES.subList(1, TABLES.size())) {
            put(db, table, shift + 5);
            put(db, table, shift + 70);
            KeyRange range =
                    KeyRange.between(storedKey(db, table, key(shift + 20)), storedKey(db, table, key(shift + 23)));
            db.write(
                    table.equals(History.TYPED)
                            ? new Batch().delete(db.rows(table), range).delete(db.rows(table), key(shift + 40))
                            : new Batch()
                                    .delete(db.table(table), range)
                                    .delete(db.table(table), bytes(key(shift + 40))));
            IntStream.of(20, 21, 22, 40).forEach(number -> contents.remove(cell(table, shift + number)));
        }
    }

    private void put(Basalt db, String table, int number) {
        // One value is large enough to lie outside its block.
        String value = Long.toHexString(random.nextLong()) + "x".repeat(number == 100 ? 5000 : random.nextInt(60));
        contents.put(cell(table, number), value);
        if (table.equals(History.TYPED)) {
            db.rows(table).put(db.rows(table).schema().row(key(number), value));
        } else {
            db.table(table).put(bytes(key(number)), bytes(value));
        }
    }

    static String cell(String table, int number) {
        return table + "/" + key(number) + "/value";
    }

    static byte[] storedKey(Basalt db, String table, String key) {
        return table.equals(History.TYPED) ? db.rows(table).key(key) : bytes(key);
    }
}
