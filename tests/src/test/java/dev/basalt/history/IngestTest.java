package dev.basalt.history;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.Batch;
import dev.basalt.Loads;
import dev.basalt.RecordCursor;
import dev.basalt.RecordTable;
import dev.basalt.Snapshot;
import dev.basalt.core.io.FileKind;
import dev.basalt.core.row.RowFormat;
import dev.basalt.core.testing.SimulatedDirectory;
import dev.basalt.model.ColumnType;
import dev.basalt.model.ConflictException;
import dev.basalt.model.CorruptionException;
import dev.basalt.model.DuplicateException;
import dev.basalt.model.Filter;
import dev.basalt.model.KeyRange;
import dev.basalt.model.NotFoundException;
import dev.basalt.model.Row;
import dev.basalt.model.Schema;
import dev.basalt.model.SchemaException;
import dev.basalt.model.StorageException;
import dev.basalt.report.IndexInfo;
import dev.basalt.store.DirectAccess;
import dev.basalt.store.Ingestion;
import dev.basalt.store.Watches;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class IngestTest {
    private static final Schema PEOPLE = Schema.builder()
            .column("id", ColumnType.LONG)
            .required("name", ColumnType.TEXT)
            .column("age", ColumnType.LONG)
            .key("id")
            .build();

    /** Where the older value lies when the file comes. */
    enum Old {
        IN_MEMTABLE,
        IN_SSTABLE,
        IN_STRIPES,
        UNDER_A_RANGE_DELETE
    }

    @TempDir
    Path outside;

    private final Rig rig = new Rig(64 * Rig.KIB, 64 * Rig.KIB, 0);
    private int files;

    @AfterEach
    void close() {
        rig.close();
    }

    private List<Path> file(String extension, Schema schema, Object[]... rows) {
        RowFormat format = schema == null ? RowFormat.RAW : RowFormat.of(schema);
        return List.of(Loads.write(outside.resolve(files++ + extension), format, Loads.of(format, List.of(rows))));
    }

    private static Object[] row(Object... values) {
        return values;
    }

    private List<Row> people() {
        List<Row> rows = new ArrayList<>();
        try (RecordCursor<Row> cursor = rig.db.rows("people").scan(KeyRange.all())) {
            while (cursor.next()) {
                rows.add(cursor.value());
            }
        }
        return rows;
    }

    @ParameterizedTest
    @EnumSource
    void anIngestedRowWinsOverOlderDataAndLosesToNewer(Old where) {
        for (String extension : List.of(".sst", ".stripes")) {
            byte[] old = rig.value();
            byte[] fresh = rig.value();
            rig.put(0, 10);
            rig.table.put(Rig.key(5), old);
            switch (where) {
                case IN_MEMTABLE -> {}
                case IN_SSTABLE -> rig.db.flush();
                case IN_STRIPES -> rig.db.cool();
                case UNDER_A_RANGE_DELETE -> rig.table.delete(Rig.range(5, 7));
            }
            try (Snapshot before = rig.db.snapshot()) {
                assertEquals(
                        2, rig.db.ingest("t", file(extension, null, row(Rig.key(5), fresh), row(Rig.key(6), fresh))));
                assertArrayEquals(
                        where == Old.UNDER_A_RANGE_DELETE ? null : old,
                        before.table("t").get(Rig.key(5)));
            }
            rig.table.delete(Rig.key(6));
            for (Runnable then : List.<Runnable>of(() -> {}, rig::reopen, () -> rig.db.compact(), rig::reopen)) {
                then.run();
                assertArrayEquals(fresh, rig.table.get(Rig.key(5)));
                assertEquals(List.of(0, 1, 2, 3, 4, 5, 7, 8, 9), Rig.keys(rig.table.scan(KeyRange.all())));
                assertEquals(9, Rig.count(rig.table, Filter.all()));
                assertEquals(1, Rig.count(rig.table, new Filter.Comparison("value", Filter.Operator.EQUAL, fresh)));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {".sst", ".stripes"})
    void columnsAreMatchedByNameAndALaterFileWins(String extension) {
        Schema other = Schema.builder()
                .column("name", ColumnType.TEXT)
                .column("age", ColumnType.INT)
                .column("id", ColumnType.INT)
                .key("id")
                .build();
        Schema fewer = Schema.builder()
                .column("id", ColumnType.LONG)
                .column("name", ColumnType.TEXT)
                .key("id")
                .build();
        rig.db.ingest(
                "people",
                List.of(
                        file(extension, PEOPLE, row(1L, "Ada", 36L), row(2L, "old", 1L))
                                .getFirst(),
                        file(extension, other, row("Bob", 40, 2)).getFirst(),
                        file(extension, fewer, row(3L, "Cy")).getFirst()));
        assertEquals(
                List.of(PEOPLE.row(1L, "Ada", 36L), PEOPLE.row(2L, "Bob", 40L), PEOPLE.row(3L, "Cy", null)), people());
    }

    @Test
    void aFileThatDoesNotFitIsRefusedByNameAndNoFileOfTheCallIsAdded() throws IOException {
        rig.db.table("people", PEOPLE);
        Supplier<Schema.Builder> id =
                () -> Schema.builder().column("id", ColumnType.LONG).key("id");
        Map<String, List<Path>> unfit = Map.of(
                "no column town",
                        file(".sst", id.get().column("town", ColumnType.TEXT).build(), row(2L, "x")),
                "name as long",
                        file(".sst", id.get().column("name", ColumnType.LONG).build(), row(2L, 2L)),
                "name cannot be null",
                        file(
                                ".stripes",
                                id.get().column("name", ColumnType.TEXT).build(),
                                row(2L, null)),
                "its key",
                        file(
                                ".sst",
                                id.get()
                                        .column("name", ColumnType.TEXT)
                                        .key("name")
                                        .build(),
                                row(2L, "x")),
                "no schema", file(".sst", null, row(Rig.key(1), Rig.key(1))));
        Path good = file(".stripes", PEOPLE, row(1L, "Ada", 36L)).getFirst();
        List<String> before = rig.directory.list();
        unfit.forEach((reason, bad) -> {
            String message = assertThrows(
                            SchemaException.class, () -> rig.db.ingest("people", List.of(good, bad.getFirst())))
                    .getMessage();
            assertTrue(
                    message.contains(reason) && message.contains(bad.getFirst().toString()), message);
        });

        byte[] bytes = Files.readAllBytes(good);
        bytes[FileKind.HEADER_BYTES] ^= 1;
        for (Path bad : List.of(
                Files.write(outside.resolve("flipped"), bytes),
                Files.writeString(outside.resolve("text"), "id,name"))) {
            assertThrows(CorruptionException.class, () -> rig.db.ingest("people", List.of(good, bad)));
        }
        assertThrows(StorageException.class, () -> rig.db.ingest("people", List.of(outside.resolve("absent"))));
        assertEquals(List.of(), people());
        assertEquals(before, rig.directory.list());
    }

    @Test
    void replacingKeepsHandlesWhileTheSchemaStaysAndIndexesWhileTheirColumnsDo() {
        RecordTable<Row> people = rig.db.table("people", PEOPLE);
        rig.db.createUniqueIndex("by_name", "people", List.of("name"));
        rig.db.createIndex("by_age", "people", List.of("age"));
        people.put(PEOPLE.row(9L, "Ada", 1L));
        rig.db.ingestReplacing("people", file(".stripes", PEOPLE, row(1L, "Ada", 36L)));
        assertEquals(List.of(PEOPLE.row(1L, "Ada", 36L)), people.index("by_age").find());

        Schema names = Schema.builder()
                .column("name", ColumnType.TEXT)
                .column("code", ColumnType.TEXT)
                .key("code")
                .build();
        Batch late = new Batch().put(people, PEOPLE.row(2L, "Bob", 40L));
        assertThrows(
                DuplicateException.class,
                () -> rig.db.ingestReplacing("people", file(".sst", names, row("Cy", "a"), row("Cy", "b"))));
        assertNotNull(people.get(1L));
        rig.db.ingestReplacing("people", file(".sst", names, row("Cy", "a")));
        assertThrows(NotFoundException.class, () -> rig.db.write(late));
        assertEquals(
                List.of(new IndexInfo("by_name", "people", List.of("name"), true)),
                rig.db.rows("people").indexes());
        assertEquals(
                List.of(names.row("Cy", "a")),
                rig.db.rows("people").index("by_name").find("Cy"));
    }

    @Test
    void whatHappensWhileFilesAreStagedIsHeeded() {
        RecordTable<Row> people = rig.db.table("people", PEOPLE);
        try (Ingestion first = new Ingestion(rig.db.engine(), "people", RowFormat.of(PEOPLE), Ingestion.Mode.NEW);
                Ingestion second = new Ingestion(rig.db.engine(), "people", RowFormat.of(PEOPLE), Ingestion.Mode.NEW)) {
            Loads.stage(first, Loads.of(first.format(), List.<Object[]>of(row(1L, "Ada", 36L))), true);
            Loads.stage(second, Loads.of(second.format(), List.<Object[]>of(row(2L, "Bob", 40L))), true);
            rig.db.addColumn("people", "town", ColumnType.TEXT);
            rig.db.createIndex("where", "people", List.of("town", "name"));
            first.commit();
            assertThrows(ConflictException.class, second::commit);
        }
        assertEquals(1, people().size());
        assertEquals(people(), people.index("where").find(null, "Ada"));
    }

    @Test
    void anUpdateThatAnIngestOvertakesRunsAgainAndAWatchFires() {
        byte[] key = Rig.key(1);
        rig.table.put(key, new byte[] {1});
        Watches.Watch watch;
        try (DirectAccess access = DirectAccess.exclusive(rig.db.engine())) {
            watch = access.watch(access.catalog().require("t"), Rig.key(2));
        }
        rig.table.update(key, old -> {
            if (old[0] == 1) {
                rig.db.ingest("t", file(".sst", null, row(key, new byte[] {10}), row(Rig.key(2), key)));
            }
            return new byte[] {(byte) (old[0] + 1)};
        });
        assertArrayEquals(new byte[] {11}, rig.table.get(key));
        try (DirectAccess access = DirectAccess.exclusive(rig.db.engine())) {
            assertTrue(access.hasChanged(watch));
        }
    }

    @Test
    void aCompactionThatAReplacementOvertakesIsThrownAway() {
        rig.put(0, 10);
        rig.db.flush();
        rig.put(0, 10);
        List<Path> replacement = file(".sst", null, row(Rig.key(99), rig.value()));
        AtomicBoolean replaced = new AtomicBoolean();
        rig.directory.setHook((op, name) -> {
            if (op == SimulatedDirectory.Op.CREATE && name.endsWith(".stripes") && !replaced.getAndSet(true)) {
                rig.db.ingestReplacing("t", replacement);
            }
            return false;
        });
        rig.db.cool();
        assertTrue(replaced.get());
        assertEquals(List.of(99), Rig.keys(rig.table.scan(KeyRange.all())));
    }
}
