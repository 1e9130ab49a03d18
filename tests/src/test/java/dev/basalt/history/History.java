package dev.basalt.history;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.Basalt;
import dev.basalt.Batch;
import dev.basalt.Harness;
import dev.basalt.Loads;
import dev.basalt.Snapshot;
import dev.basalt.Transaction;
import dev.basalt.core.row.RowFormat;
import dev.basalt.core.testing.Entries;
import dev.basalt.core.testing.ManualClock;
import dev.basalt.core.testing.Samples;
import dev.basalt.core.testing.SimulatedDirectory;
import dev.basalt.history.ModelTable.Write;
import dev.basalt.model.Column;
import dev.basalt.model.ColumnType;
import dev.basalt.model.ConflictException;
import dev.basalt.model.KeyRange;
import dev.basalt.model.NotFoundException;
import dev.basalt.model.Schema;
import dev.basalt.model.SchemaException;
import dev.basalt.model.TableOptions;
import dev.basalt.model.TableOptions.LayoutPolicy;
import dev.basalt.report.StoreStats;
import dev.basalt.report.TableReport;
import dev.basalt.report.Tag;
import dev.basalt.store.Backup;
import dev.basalt.store.Ingestion;
import dev.basalt.store.Settings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One seeded history of every operation, run on a store and on the model together. */
final class History implements AutoCloseable {
    private static final long COLD_AFTER_MILLIS = 1000;
    private static final int MOST_HELD = 3;
    private static final int MOST_TABLES = 4;

    /** How the store is set up, which must make no difference to any answer. A null layout changes at random. */
    record Setup(
            long budgetBytes,
            long fileBytes,
            int keys,
            LayoutPolicy layout,
            boolean zstd,
            int threads,
            boolean syncs) {}

    /** What a history must have come across to have tested anything. */
    enum Reached {
        STRIPES,
        SPLIT_DOCUMENTS,
        MIXED_BASE,
        SEVERAL_RUNS,
        NARROWED_SLICE,
        FORCED_CONFLICT,
        FORCED_COMMIT,
        STRIPES_ABOVE_BASE,
        INDEXED_INGEST,
        RESTORE,
        REPEATED_BACKUP
    }

    private record HeldSnapshot(Snapshot snapshot, List<ModelTable> tables, long nowMillis) {}

    private record HeldTag(String name, List<ModelTable> tables, long nowMillis) {}

    final Set<Reached> reached = EnumSet.noneOf(Reached.class);
    /** Calls of the store. A batch or a scan counts as one. */
    long operations;

    private final Setup setup;
    private final Random random;
    private final RandomValues values;
    private final ManualClock clock = new ManualClock();
    private final List<ModelTable> tables = new ArrayList<>();
    private final List<HeldSnapshot> snapshots = new ArrayList<>();
    private final List<Reads.OpenScan> scans = new ArrayList<>();
    private final List<ModelTransaction> transactions = new ArrayList<>();
    private final List<HeldTag> tags = new ArrayList<>();
    private final SimulatedDirectory backup = new SimulatedDirectory();
    private SimulatedDirectory directory = new SimulatedDirectory();
    private Basalt db;
    private int tablesMade;
    private int namesMade;

    History(Setup setup, long seed) {
        this.setup = setup;
        this.random = new Random(seed);
        this.values = new RandomValues(random);
        this.db = open(false);
    }

    private Basalt open(boolean readOnly) {
        return open(directory, readOnly);
    }

    private Basalt open(SimulatedDirectory disk, boolean readOnly) {
        return Harness.open(
                disk,
                new Settings(
                        setup.syncs,
                        readOnly,
                        setup.budgetBytes,
                        setup.fileBytes,
                        COLD_AFTER_MILLIS,
                        setup.threads,
                        clock));
    }

    void run(long count) {
        run(count, this::step);
    }

    /** A history in which nearly every read is a column scan, so that most meet what an earlier one left in the cache. */
    void runScans(long count) {
        run(count, this::scanningStep);
    }

    private void run(long count, Runnable step) {
        while (tables.size() < MOST_TABLES - 1) {
            create();
        }
        while (operations < count) {
            step.run();
            operations++;
        }
        releaseAll();
        checkAll(db);
        closeSound();
    }

    private void step() {
        int pick = random.nextInt(10_000);
        if (pick < 4200) {
            writes(this::apply).any();
        } else if (pick < 7600) {
            reads(db, values.oneOf(tables)).any();
        } else if (pick < 7900) {
            batches();
        } else if (pick < 9000) {
            transactionStep(Reads::any);
        } else if (pick < 9500) {
            snapshotStep();
        } else if (pick < 9750) {
            scanStep();
        } else if (pick < 9900) {
            clock.advance(Duration.ofMillis(random.nextInt(1 << random.nextInt(12))));
        } else if (pick < Harness.scaled(9922, 9935)) {
            reshape();
        } else if (pick < 9960) {
            noteShape(values.oneOf(tables));
        } else {
            maintain();
        }
    }

    private void scanningStep() {
        int pick = random.nextInt(100);
        ModelTable table = values.oneOf(tables);
        if (pick < 35) {
            Writes writes = new Writes(reads(db, table), clock.millis(), this::apply);
            for (int left = 1 << random.nextInt(1 + random.nextInt(8)); left > 0; left--) {
                writes.any();
            }
        } else if (pick < 65) {
            reads(db, table).wideColumnScan();
        } else if (pick < 78 && !snapshots.isEmpty()) {
            HeldSnapshot held = values.oneOf(snapshots);
            reads(held, values.oneOf(held.tables)).wideColumnScan();
        } else if (pick < 82) {
            if (snapshots.size() == MOST_HELD) {
                snapshots.remove(random.nextInt(MOST_HELD)).snapshot.close();
            }
            snapshotStep();
        } else if (pick < 90) {
            transactionStep(Reads::wideColumnScan);
        } else if (pick < 93) {
            scanStep();
        } else if (pick < 95) {
            clock.advance(Duration.ofMillis(random.nextInt(1 << random.nextInt(10))));
        } else if (pick < 96 && random.nextInt(Harness.scaled(4, 1)) == 0) {
            reshape();
        } else {
            maintain();
        }
    }

    /** The changes that bypass the log, and indexes. */
    private void reshape() {
        ModelTable table = values.oneOf(tables);
        int pick = random.nextInt(100);
        if (pick < 30) {
            ingest(table, pick < 3 ? Ingestion.Mode.REPLACE : Ingestion.Mode.APPEND);
        } else if (pick < 45) {
            changeIndexes(table);
        } else if (pick < 55) {
            note(Reached.REPEATED_BACKUP, !backup.list().isEmpty());
            Backup.write(db.engine(), backup);
            try (Basalt copy = open(backup, true)) {
                checkAll(copy);
            }
        } else if (pick < 75 || tags.isEmpty()) {
            if (tags.size() == MOST_HELD) {
                db.dropTag(tags.remove(random.nextInt(MOST_HELD)).name);
            }
            tags.add(new HeldTag(db.createTag("tag" + namesMade++).name(), copies(tables), clock.millis()));
        } else if (pick < 90) {
            if (snapshots.size() == MOST_HELD) {
                snapshots.removeLast().snapshot.close();
            }
            snapshots.add(asOf(db, values.oneOf(tags)));
        } else {
            restore(values.oneOf(tags));
        }
    }

    private static List<ModelTable> copies(List<ModelTable> tables) {
        return tables.stream().map(ModelTable::copy).toList();
    }

    private static HeldSnapshot asOf(Basalt store, HeldTag tag) {
        return new HeldSnapshot(store.asOf(tag.name), tag.tables, tag.nowMillis);
    }

    /** Files of both layouts, which may overlap each other. */
    private void ingest(ModelTable table, Ingestion.Mode mode) {
        Writes writes = new Writes(reads(db, table), clock.millis(), this::apply);
        if (mode == Ingestion.Mode.REPLACE) {
            table.rows.clear();
        }
        try (Ingestion ingestion = new Ingestion(
                db.engine(), table.name, isBytes(table) ? RowFormat.RAW : RowFormat.of(table.schema), mode)) {
            for (int files = 1 + random.nextInt(3); files > 0; files--) {
                Entries entries = new Entries();
                int step = 1 + random.nextInt(4);
                int from = random.nextInt(table.keys.size());
                for (int place = from; place < Math.min(table.keys.size(), from + setup.keys / 4); place += step) {
                    Write write = writes.put(
                            place,
                            random.nextInt(20) == 0 ? clock.millis() + 1 + random.nextInt(5000) : ModelTable.NEVER);
                    Loads.put(
                            entries,
                            ingestion.format(),
                            write.entry().expiresAt(),
                            table.schema.columns().stream()
                                    .map(column -> ModelTable.cell(write.entry(), column))
                                    .toArray());
                    table.apply(write);
                }
                Loads.stage(ingestion, entries, random.nextBoolean());
            }
            ingestion.commit();
        }
        touchAll(table);
        noteShape(table);
        note(Reached.INDEXED_INGEST, !table.indexes.isEmpty());
    }

    /** From now on, a transaction that has read any of the table may fail. */
    private void touchAll(ModelTable table) {
        transactions.forEach(
                open -> open.outsideWrite(new Write(table, 0, table.keys.size() + 1, null, KeyRange.all())));
    }

    private void restore(HeldTag tag) {
        Function<List<ModelTable>, Set<List<Object>>> shapes = some -> some.stream()
                .map(table -> List.<Object>of(table.id, table.alterations, table.schema))
                .collect(Collectors.toSet());
        if (!shapes.apply(tables).equals(shapes.apply(tag.tables))) {
            // The model does not follow a transaction onto tables that are made anew.
            while (!transactions.isEmpty()) {
                commit(transactions.removeLast());
            }
        }
        db.restoreTag(tag.name);
        tables.clear();
        tables.addAll(copies(tag.tables));
        tables.forEach(this::touchAll);
        reached.add(Reached.RESTORE);
    }

    private void changeIndexes(ModelTable table) {
        if (table.indexes.size() == 2) {
            db.dropIndex(table.indexes.pollFirstEntry().getKey());
            touchAll(table);
        }
        // One that takes in the whole key is unique whatever is written, so it must never refuse.
        boolean unique = random.nextInt(4) == 0;
        List<Column> columns = Stream.concat(
                        Stream.generate(() -> values.oneOf(table.schema.columns()))
                                .limit(1 + random.nextInt(2)),
                        unique ? table.schema.key().stream() : Stream.empty())
                .distinct()
                .toList();
        if (!isBytes(table)
                && columns.stream().noneMatch(column -> column.type().equals(ColumnType.JSON))) {
            String name = "index" + namesMade++;
            List<String> names = columns.stream().map(Column::name).toList();
            var _ = unique ? db.createUniqueIndex(name, table.name, names) : db.createIndex(name, table.name, names);
            table.indexes.put(name, columns.stream().map(Column::id).toList());
        }
    }

    private void maintain() {
        ModelTable table = values.oneOf(tables);
        int pick = random.nextInt(100);
        if (pick < 20) {
            db.flush();
        } else if (pick < 45) {
            db.awaitIdle();
        } else if (pick < 47) {
            db.compact();
        } else if (pick < 52) {
            db.cool();
        } else if (pick < 60) {
            load(table);
        } else if (pick < 85) {
            alter(table);
        } else if (pick < 90) {
            configure(table);
        } else if (pick < 91) {
            db.truncateTable(table.name);
            apply(new Write(table, 0, table.keys.size(), null, KeyRange.all()));
        } else if (pick < 94) {
            if (tables.size() == MOST_TABLES) {
                db.dropTable(table.name);
                tables.remove(table);
            }
            create();
        } else if (pick < 96) {
            try (Basalt reader = open(true)) {
                checkAll(reader);
            }
        } else {
            reopen(random.nextBoolean());
        }
        tables.forEach(this::noteShape);
    }

    private void create() {
        String name = IntStream.range(0, MOST_TABLES)
                .mapToObj(i -> "t" + i)
                .filter(free -> tables.stream().noneMatch(table -> table.name.equals(free)))
                .findFirst()
                .orElseThrow();
        Schema schema = RowFormat.RAW.schema();
        if (tablesMade % 3 == 0) {
            db.table(name);
        } else {
            schema = db.table(name, values.schema()).schema();
        }
        ModelTable table = new ModelTable(name, tablesMade++, schema, values.keys(schema, setup.keys));
        tables.add(table);
        configure(table);
        load(table);
        changeIndexes(table);
    }

    private static boolean isBytes(ModelTable table) {
        return table.id % 3 == 0;
    }

    private void configure(ModelTable table) {
        LayoutPolicy anyLayout = values.oneOf(List.of(LayoutPolicy.values()));
        boolean anyZstd = random.nextBoolean();
        db.configure(
                table.name,
                setup.layout == null
                        ? new TableOptions(anyLayout, anyZstd)
                        : new TableOptions(setup.layout, setup.zstd));
    }

    /** Puts a stretch of keys in order. */
    private void load(ModelTable table) {
        Writes writes = new Writes(reads(db, table), clock.millis(), this::apply);
        int from = table.rows.isEmpty() ? 0 : random.nextInt(table.keys.size());
        for (int place = from; place < Math.min(table.keys.size(), from + setup.keys * 2 / 3); place++) {
            writes.make(writes.put(place, ModelTable.NEVER), null);
            operations++;
        }
    }

    private void alter(ModelTable table) {
        if (isBytes(table)) {
            return;
        }
        Column column = values.oneOf(table.schema.columns());
        boolean inKey = table.schema.key().contains(column);
        // Few names, so that a dropped one soon comes back.
        String name = "c" + random.nextInt(12);
        int pick = random.nextInt(4);
        if (pick == 0 && !table.schema.has(name)) {
            ColumnType type = values.oneOf(Samples.TYPES);
            db.addColumn(table.name, name, type);
            table.alter(null, new Column(++table.lastColumnId, name, type, true));
        } else if (pick == 1 && !table.schema.has(name)) {
            db.renameColumn(table.name, column.name(), name);
            table.alter(column, new Column(column.id(), name, column.type(), column.nullable()));
        } else if (pick == 2 && !inKey && table.isIndexed(column)) {
            assertThrows(SchemaException.class, () -> db.dropColumn(table.name, column.name()));
        } else if (pick == 2 && !inKey) {
            db.dropColumn(table.name, column.name());
            table.alter(column, null);
        } else if (!inKey || column.type().equals(ColumnType.INT)) {
            ColumnType wider = inKey
                    ? ColumnType.LONG
                    : values.oneOf(Samples.TYPES.stream()
                            .filter(column.type()::widensTo)
                            .toList());
            if (table.isIndexed(column) && !column.type().keepsKeysAs(wider)) {
                assertThrows(SchemaException.class, () -> db.widenColumn(table.name, column.name(), wider));
                return;
            }
            db.widenColumn(table.name, column.name(), wider);
            table.alter(column, new Column(column.id(), column.name(), wider, column.nullable()));
        }
    }

    private Reads reads(Basalt store, ModelTable table) {
        Handle handle = new Handle(isBytes(table) ? store.table(table.name) : store.rows(table.name));
        return new Reads(random, table, handle, clock.millis(), (_, _, _) -> {});
    }

    private Writes writes(Consumer<Write> model) {
        return new Writes(reads(db, values.oneOf(tables)), clock.millis(), model);
    }

    private ModelTable live(int id) {
        return tables.stream().filter(table -> table.id == id).findFirst().orElse(null);
    }

    private void apply(Write write) {
        live(write.table().id).apply(write);
        transactions.forEach(transaction -> transaction.outsideWrite(write));
    }

    private void batches() {
        List<CompletableFuture<Void>> pending = new ArrayList<>();
        Batch batch = new Batch();
        do {
            batch.clear();
            for (int i = random.nextInt(random.nextInt(100) == 0 ? 400 : 10); i > 0; i--) {
                Writes writes = writes(this::apply);
                writes.make(writes.blind(), batch);
            }
            if (random.nextBoolean()) {
                db.write(batch);
            } else {
                pending.add(db.writeAsync(batch));
            }
        } while (random.nextInt(3) == 0);
        pending.forEach(CompletableFuture::join);
    }

    /** Which of the things held to work on, or {@code held.size()} for a new one. Early places are seldom picked. */
    private int slot(List<?> held) {
        return held.size() < MOST_HELD ? held.size() : random.nextInt(50) == 0 ? 0 : 1 + random.nextInt(MOST_HELD - 1);
    }

    private void transactionStep(Consumer<Reads> read) {
        int slot = slot(transactions);
        if (slot == transactions.size()) {
            transactions.add(new ModelTransaction(db.begin(), tables, clock.millis()));
            return;
        }
        ModelTransaction open = transactions.get(slot);
        ModelTable table = values.oneOf(open.tables);
        Handle handle =
                new Handle(isBytes(table) ? open.transaction.table(table.name) : open.transaction.rows(table.name));
        Reads reads = new Reads(random, table, handle, open.beganMillis, open);
        int pick = random.nextInt(100);
        if (pick < 50) {
            read.accept(reads);
        } else if (pick < 90) {
            new Writes(reads, clock.millis(), open::ownWrite).any();
        } else if (pick < 91) {
            transactions.remove(slot).transaction.close();
        } else {
            commit(transactions.remove(slot));
        }
    }

    private void commit(ModelTransaction ending) {
        boolean mustFail = ending.mustFail(this::live, clock.millis());
        boolean mustSucceed = ending.mustSucceed(this::live, clock.millis());
        try (Transaction transaction = ending.transaction) {
            transaction.commit();
            assertFalse(mustFail, "a transaction committed though what it read had changed");
            ending.writes.forEach(this::apply);
            note(Reached.FORCED_COMMIT, mustSucceed && !ending.writes.isEmpty());
        } catch (ConflictException e) {
            assertFalse(mustSucceed, "a transaction failed though nothing that it read was touched");
            note(Reached.FORCED_CONFLICT, mustFail);
        } catch (NotFoundException e) {
            assertTrue(ending.writes.stream().anyMatch(write -> live(write.table().id) == null), e.toString());
        }
    }

    private void snapshotStep() {
        int slot = slot(snapshots);
        if (slot == snapshots.size()) {
            snapshots.add(new HeldSnapshot(db.snapshot(), copies(tables), clock.millis()));
            return;
        }
        Reads reads = reads(snapshots.get(slot), values.oneOf(snapshots.get(slot).tables));
        if (random.nextInt(25) > 0) {
            reads.any();
            return;
        }
        // A scan outlives the snapshot that it was made from.
        Reads.OpenScan scan = begin(reads);
        snapshots.remove(slot).snapshot.close();
        Reads.finish(scan, 100);
    }

    private Reads reads(HeldSnapshot held, ModelTable table) {
        Handle handle = new Handle(isBytes(table) ? held.snapshot.table(table.name) : held.snapshot.rows(table.name));
        return new Reads(random, table, handle, held.nowMillis, (_, _, _) -> {});
    }

    private Reads.OpenScan begin(Reads reads) {
        ModelTable.Span span = reads.span(reads.table().keys.size() / 4);
        return random.nextInt(3) == 0 ? reads.columnScan(span) : reads.rowScan(span, random.nextBoolean());
    }

    private void scanStep() {
        int slot = slot(scans);
        if (slot == scans.size()) {
            scans.add(begin(reads(db, values.oneOf(tables).copy())));
        } else if (!scans.get(slot).advance(1 + random.nextInt(3)) || random.nextInt(30) == 0) {
            scans.remove(slot).close();
        }
    }

    private void noteShape(ModelTable table) {
        TableReport report = db.inspect(table.name);
        note(
                Reached.SPLIT_DOCUMENTS,
                report.columns().stream().anyMatch(column -> !column.paths().isEmpty()));
        List<TableReport.Range> ranges = report.ranges();
        boolean stripes = ranges.stream().anyMatch(TableReport.Range::cold);
        note(Reached.STRIPES, stripes);
        note(Reached.MIXED_BASE, stripes && ranges.stream().anyMatch(range -> range.run() == 0 && !range.cold()));
        note(Reached.STRIPES_ABOVE_BASE, ranges.stream().anyMatch(range -> range.run() > 0 && range.cold()));
        note(Reached.SEVERAL_RUNS, ranges.stream().anyMatch(range -> range.run() >= 2));
        // A file that appears twice has had a range taken out of its middle.
        note(
                Reached.NARROWED_SLICE,
                ranges.stream().map(TableReport.Range::file).distinct().count() < ranges.size());
    }

    private void note(Reached what, boolean happened) {
        if (happened) {
            reached.add(what);
        }
    }

    private void checkAll(Basalt store) {
        assertEquals(tables.stream().map(table -> table.name).sorted().toList(), store.tables());
        tables.forEach(table -> reads(store, table).all());
        assertEquals(
                tags.stream().map(HeldTag::name).toList(),
                store.tags().stream().map(Tag::name).toList());
        if (!tags.isEmpty()) {
            HeldSnapshot then = asOf(store, values.oneOf(tags));
            try (Snapshot _ = then.snapshot) {
                reads(then, values.oneOf(then.tables)).all();
            }
        }
    }

    private void releaseAll() {
        while (!transactions.isEmpty()) {
            commit(transactions.removeLast());
        }
        for (HeldSnapshot held : snapshots) {
            reads(held, values.oneOf(held.tables)).all();
            held.snapshot.close();
        }
        snapshots.clear();
        scans.forEach(scan -> Reads.finish(scan, Integer.MAX_VALUE));
        scans.clear();
    }

    private void reopen(boolean afterDeath) {
        releaseAll();
        SimulatedDirectory next =
                afterDeath ? directory.afterPowerCut(SimulatedDirectory.Loss.KEEP, new Random(0)) : directory;
        closeSound();
        directory = next;
        db = open(false);
        checkAll(db);
    }

    private void closeSound() {
        db.awaitIdle();
        StoreStats stats = db.stats();
        assertEquals(Optional.empty(), stats.failure());
        assertEquals(0, stats.snapshots().open());
        if (setup.threads == 0) {
            assertEquals(new StoreStats.Snapshots(0, 0, 0), stats.snapshots(), "held after every reader has gone");
        }
        db.close();
        assertEquals(List.of(), Harness.verify(directory).problems());
        assertEquals(0, directory.openCount(), "handles left open");
    }

    @Override
    public void close() {
        db.close();
    }
}
