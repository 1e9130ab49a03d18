package dev.basalt;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.basalt.bulk.BulkWriter;
import dev.basalt.core.Mutation;
import dev.basalt.core.row.RowFormat;
import dev.basalt.core.testing.ManualClock;
import dev.basalt.memtable.Memtable;
import dev.basalt.model.ColumnType;
import dev.basalt.model.ConflictException;
import dev.basalt.model.KeyRange;
import dev.basalt.model.Row;
import dev.basalt.model.Schema;
import dev.basalt.store.Ingestion;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class IngestEdgeTest {
    private static final Schema PAIR = Schema.builder()
            .required("id", ColumnType.LONG)
            .column("a", ColumnType.TEXT)
            .key("id")
            .build();

    @TempDir
    Path directory;

    private final ManualClock clock = new ManualClock();

    private Basalt open(String name) {
        return Basalt.open(
                directory.resolve(name),
                Options.defaults().withDurability(Durability.BUFFERED).withClock(clock));
    }

    @Test
    void anIndexWhoseColumnIsRenamedDuringAReplacementHasTheEntriesOfThatName() {
        Schema wider = Schema.builder()
                .required("id", ColumnType.LONG)
                .column("a", ColumnType.TEXT)
                .column("b", ColumnType.TEXT)
                .key("id")
                .build();
        Path file = directory.resolve("rows.sst");
        try (BulkWriter writer = BulkWriter.create(file, wider)) {
            writer.add(wider.row(1L, "x", "y"));
            writer.finish();
        }
        try (Basalt db = open("store")) {
            db.table("t", PAIR);
            db.createIndex("by_name", "t", List.of("a"));
            try (Ingestion ingestion = new Ingestion(db.engine(), "t", RowFormat.of(wider), Ingestion.Mode.REPLACE)) {
                ingestion.addFile(file);
                assertThrows(ConflictException.class, () -> ingestion.commit(() -> db.renameColumn("t", "a", "b")));
            }
            assertEquals(List.of(), db.rows("t").index("by_name").find("y"));
        }
    }

    @Test
    void anAppendedRowThatHasExpiredHidesTheOneItReplaces() {
        byte[] key = {1};
        try (Basalt db = open("store")) {
            db.table("t").put(key, new byte[] {1});
            Memtable rows = Memtable.onHeap();
            rows.apply(new Mutation.Put(1, key, new byte[] {2}, clock.millis() - 1), 1);
            try (Ingestion ingestion = new Ingestion(db.engine(), "t", RowFormat.RAW, Ingestion.Mode.APPEND)) {
                ingestion.write(rows.tree(1).at(1).cursor(KeyRange.all(), false), true, 1);
                ingestion.commit();
            }
            assertNull(db.table("t").get(key));
        }
    }

    @Test
    void lookupsByIndexGoOnThroughRestores() throws Exception {
        try (Basalt db = open("store");
                ExecutorService pool = Executors.newSingleThreadExecutor()) {
            RecordTable<Row> table = db.table("t", PAIR);
            Row row = PAIR.row(1L, "x");
            table.put(row);
            db.createIndex("by_name", "t", List.of("a"));
            db.createTag("then");
            IndexReader<Row> index = table.index("by_name");
            Future<?> restores = pool.submit(() -> IntStream.range(0, 100).forEach(_ -> db.restoreTag("then")));
            do {
                assertEquals(List.of(row), index.find("x"));
            } while (!restores.isDone());
            restores.get();
        }
    }
}
