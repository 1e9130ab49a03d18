package dev.basalt.frozen;

import static dev.basalt.frozen.Version1.BASE;
import static dev.basalt.frozen.Version1.FLUSHED;
import static dev.basalt.frozen.Version1.LOGGED;
import static dev.basalt.frozen.Version1.ROWS;
import static dev.basalt.frozen.Version1.ROWS_A_STAGE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.basalt.Basalt;
import dev.basalt.Batch;
import dev.basalt.Harness;
import dev.basalt.RecordTable;
import dev.basalt.Table;
import dev.basalt.core.io.LocalDirectory;
import dev.basalt.model.ColumnType;
import dev.basalt.model.KeyRange;
import dev.basalt.model.Row;
import dev.basalt.model.Schema;
import dev.basalt.model.TableOptions;
import dev.basalt.model.TableOptions.LayoutPolicy;
import dev.basalt.store.Settings;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Wrote the store in {@code src/test/resources/format-1}. Never write that one again: it stands for the stores that users
 * have. A new format gets a new store beside it.
 */
public final class Version1Writer {
    private final Basalt db;

    private Version1Writer(Basalt db) {
        this.db = db;
    }

    /** Takes a scratch directory, and the directory to make. */
    public static void main(String[] args) throws IOException {
        write(Path.of(args[0]), Path.of(args[1]));
    }

    static void write(Path scratch, Path target) throws IOException {
        try (Basalt db = open(scratch, 64 << 20)) {
            new Version1Writer(db).writeBase();
        }
        try (Basalt db = open(scratch, 64 << 20)) {
            new Version1Writer(db).writeFlushed();
        }
        // The budget sets the size of a log file.
        try (Basalt db = open(scratch, 1 << 20)) {
            new Version1Writer(db).writeLogged();
            // Closing would flush the log, so this copies what a crash would leave.
            copy(scratch, target);
        }
    }

    static void copy(Path from, Path to) throws IOException {
        Files.createDirectory(to);
        try (DirectoryStream<Path> files = Files.newDirectoryStream(from)) {
            for (Path file : files) {
                Files.copy(file, to.resolve(file.getFileName()));
            }
        }
    }

    /** With no background threads, nothing moves unless it is told to. */
    private static Basalt open(Path directory, long budgetBytes) {
        return Harness.open(
                new LocalDirectory(directory),
                new Settings(
                        false,
                        false,
                        budgetBytes,
                        Settings.DEFAULT_FILE_BYTES,
                        60_000,
                        0,
                        InstantSource.fixed(Version1.WRITTEN)));
    }

    private void writeBase() throws IOException {
        changeByteTables(table -> IntStream.range(0, ROWS).forEach(i -> put(table, i, BASE)));
        db.configure("plain", new TableOptions(LayoutPolicy.ROWS, false));
        db.configure("zstd", new TableOptions(LayoutPolicy.ROWS, true));

        RecordTable<Row> encodings = db.table("encodings", Version1.ENCODINGS);
        IntStream.range(0, ROWS).forEach(i -> encodings.put(Version1.ENCODINGS.row(Version1.encodingsRow(i))));

        db.table("types", Version1.TYPES);
        db.table(
                "orders",
                Schema.builder()
                        .column("id", ColumnType.INT)
                        .column("town", ColumnType.TEXT)
                        .column("quantity", ColumnType.INT)
                        .column("note", ColumnType.TEXT)
                        .key("id")
                        .build());
        db.createIndex("by_city", "orders", List.of("town"));
        addRows(BASE);

        assertEquals(
                "OK 2 2 1 OK 1",
                Conversation.with(
                        db,
                        "SET greeting hello",
                        "HSET user:1 name Ada born 1815",
                        "HSET cart mug 3 kettle 1",
                        "PEXPIREAT cart " + Version1.EXPIRY.toEpochMilli(),
                        "SELECT 3",
                        "HSET user:1 name Grace"));
        db.cool();
        db.createTag(Version1.TAG);
    }

    private void writeFlushed() {
        changeByteTables(table -> {
            IntStream.iterate(2, i -> i < ROWS, i -> i + 25).forEach(i -> put(table, i, FLUSHED));
            IntStream.iterate(1, i -> i < ROWS, i -> i + 50).forEach(i -> table.delete(key(i)));
            table.delete(KeyRange.between(key(110), key(120)));
        });
        db.renameColumn("orders", "town", "city");
        db.widenColumn("orders", "quantity", ColumnType.LONG);
        db.dropColumn("orders", "note");
        db.createUniqueIndex("by_quantity", "orders", List.of("quantity"));
        addRows(FLUSHED);
        db.addColumn("orders", "note", ColumnType.TEXT);
    }

    private void writeLogged() throws IOException {
        changeByteTables(table -> {
            IntStream.iterate(77, i -> i < ROWS, i -> i + 100).forEach(i -> put(table, i, LOGGED));
            db.write(new Batch()
                    .delete(table, key(5))
                    .delete(table, KeyRange.between(key(200), key(210)))
                    .delete(table, KeyRange.from(key(1090))));
            put(table, 1093, LOGGED);
        });
        addRows(LOGGED);
        assertEquals("1 1", Conversation.with(db, "HSET user:1 city London", "HDEL cart kettle"));
        db.sync();
    }

    private void changeByteTables(Consumer<Table> change) {
        Version1.BYTE_TABLES.forEach(name -> change.accept(db.table(name)));
    }

    private void addRows(int stage) {
        RecordTable<Row> orders = db.rows("orders");
        for (int i = stage * ROWS_A_STAGE; i < (stage + 1) * ROWS_A_STAGE; i++) {
            db.rows("types").put(Version1.TYPES.row(Version1.typesRow(i)));
            orders.put(orders.schema().row(Version1.order(i, stage)));
        }
    }

    private static void put(Table table, int i, int stage) {
        Version1.Entry entry = Version1.entry(i, stage);
        byte[] value = entry.value().getBytes(UTF_8);
        entry.expiry().ifPresentOrElse(expiry -> table.put(key(i), value, expiry), () -> table.put(key(i), value));
    }

    private static byte[] key(int i) {
        return Version1.key(i).getBytes(UTF_8);
    }
}
