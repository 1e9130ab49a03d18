package dev.basalt;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.basalt.bulk.BulkWriter;
import dev.basalt.core.io.LocalDirectory;
import dev.basalt.model.ColumnType;
import dev.basalt.model.ConflictException;
import dev.basalt.model.DuplicateException;
import dev.basalt.model.KeyRange;
import dev.basalt.model.NotFoundException;
import dev.basalt.model.Row;
import dev.basalt.model.Schema;
import dev.basalt.model.SchemaException;
import dev.basalt.report.IndexInfo;
import dev.basalt.report.Tag;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Writers, index builds and every change that bypasses the log, at once, while readers inside and outside look on. */
class IndexRaceTest {
    private static final int IDS = 200;
    private static final int UPKEEP_STEPS = 18;
    private static final Schema SCHEMA = Schema.builder()
            .required("id", ColumnType.LONG)
            .column("city", ColumnType.LONG)
            .column("code", ColumnType.LONG)
            .key("id")
            .build();

    @TempDir
    Path directory;

    private final AtomicInteger names = new AtomicInteger();
    private final AtomicBoolean ended = new AtomicBoolean();
    private Basalt db;

    @Test
    void indexesAgreeWithTheirTableAndNoFileIsLeftOver() throws Exception {
        Path store = directory.resolve("store");
        db = Basalt.open(store, Options.defaults().withColdAfter(Duration.ofMillis(100)));
        try (Basalt _ = db;
                ExecutorService pool = Executors.newCachedThreadPool()) {
            db.table("t", SCHEMA);
            db.createUniqueIndex("code", "t", List.of("code"));
            db.createTag("first");
            List<Consumer<Random>> jobs =
                    List.of(this::write, this::write, this::changeIndexes, this::read, random -> copy(store, random));
            List<Future<?>> running = new ArrayList<>();
            for (Consumer<Random> job : jobs) {
                Random random = new Random(running.size());
                running.add(pool.submit(() -> {
                    do {
                        job.accept(random);
                        LockSupport.parkNanos(1_000_000);
                    } while (!ended.get());
                }));
            }
            try {
                Random random = new Random(jobs.size());
                IntStream.range(0, UPKEEP_STEPS).forEach(step -> upkeep(step, random));
            } finally {
                ended.set(true);
            }
            for (Future<?> job : running) {
                job.get();
            }
            db.tags().forEach(tag -> db.dropTag(tag.name()));
            db.dropTable("t");
        }
        assertEquals(
                List.of(),
                new LocalDirectory(store)
                        .list().stream()
                                .filter(name -> name.endsWith(".sst") || name.endsWith(".stripes"))
                                .toList());
    }

    private static Row row(long id, Random random) {
        return SCHEMA.row(id, (long) random.nextInt(5), (long) random.nextInt(20 * IDS));
    }

    private static void unlessDuplicate(Runnable change) {
        try {
            change.run();
        } catch (DuplicateException expected) {
            // Codes are random, and some clash.
        }
    }

    private void write(Random random) {
        RecordTable<Row> table = db.rows("t");
        long id = random.nextInt(IDS);
        unlessDuplicate(() -> {
            switch (random.nextInt(10)) {
                case 0 -> table.delete(id);
                case 1 -> table.put(row(id, random), Duration.ofMillis(30));
                default -> table.put(row(id, random));
            }
        });
    }

    private void changeIndexes(Random random) {
        try {
            switch (random.nextInt(5)) {
                case 0 -> db.dropIndex(random.nextBoolean() ? "code" : "city");
                case 1, 2 -> db.createIndex("city", "t", List.of("city"));
                default -> db.createUniqueIndex("code", "t", List.of("code"));
            }
        } catch (DuplicateException | SchemaException | NotFoundException | ConflictException expected) {
            // The index is there already, is gone, or was overtaken by a restore.
        }
    }

    private void upkeep(int step, Random random) {
        switch (step % 6) {
            case 0 -> db.createTag("step" + step);
            case 1 -> unlessDuplicate(() -> db.ingest("t", List.of(file(random))));
            case 2 -> db.cool();
            case 3 -> db.restoreTag(anyTag(random));
            case 4 -> unlessDuplicate(() -> db.ingestReplacing("t", List.of(file(random))));
            default -> db.truncateTable("t");
        }
    }

    private String anyTag(Random random) {
        List<Tag> tags = db.tags();
        return tags.get(random.nextInt(tags.size())).name();
    }

    private Path file(Random random) {
        Path file = directory.resolve(names.incrementAndGet() + (random.nextBoolean() ? ".sst" : ".stripes"));
        try (BulkWriter writer = BulkWriter.create(file, SCHEMA)) {
            for (long id = random.nextInt(20); id < IDS; id += 1 + random.nextInt(20)) {
                writer.add(row(id, random));
            }
            writer.finish();
        }
        return file;
    }

    private void read(Random random) {
        check(random.nextInt(4) == 0 ? db.asOf(anyTag(random)) : db.snapshot());
    }

    /** Reads the store, or a copy of it, as another process would. */
    private void copy(Path store, Random random) {
        Options reading = Options.defaults().withReadOnly(true);
        Path place = random.nextBoolean() ? store : directory.resolve("backup");
        if (!place.equals(store)) {
            try (Basalt outside = Basalt.open(store, reading)) {
                outside.backup(place);
            }
        }
        assertEquals(List.of(), Basalt.verify(place).problems());
        try (Basalt outside = Basalt.open(place, reading)) {
            check(outside.snapshot());
        }
    }

    private static void check(Snapshot snapshot) {
        try (snapshot) {
            RecordReader<Row> table = snapshot.rows("t");
            List<Row> rows = new ArrayList<>();
            try (RecordCursor<Row> cursor = table.scan(KeyRange.all())) {
                while (cursor.next()) {
                    rows.add(cursor.value());
                }
            }
            for (IndexInfo index : table.indexes()) {
                Function<Row, Long> value = row -> row.get(index.columns().getFirst(), Long.class);
                assertEquals(
                        rows.stream().sorted(Comparator.comparing(value)).toList(),
                        table.index(index.name()).find());
                if (index.unique()) {
                    assertEquals(
                            rows.size(), rows.stream().map(value).distinct().count());
                }
            }
        }
    }
}
