package dev.basalt;

import static java.util.Objects.requireNonNull;

import dev.basalt.core.io.Directory;
import dev.basalt.core.io.LocalDirectory;
import dev.basalt.core.row.RowFormat;
import dev.basalt.model.BasaltException;
import dev.basalt.model.Column;
import dev.basalt.model.ColumnType;
import dev.basalt.model.ConflictException;
import dev.basalt.model.KeyRange;
import dev.basalt.model.Row;
import dev.basalt.model.Schema;
import dev.basalt.model.SchemaException;
import dev.basalt.model.TableOptions;
import dev.basalt.report.BackupReport;
import dev.basalt.report.IndexInfo;
import dev.basalt.report.RepairReport;
import dev.basalt.report.StoreStats;
import dev.basalt.report.TableReport;
import dev.basalt.report.Tag;
import dev.basalt.report.VerifyReport;
import dev.basalt.store.Backup;
import dev.basalt.store.Engine;
import dev.basalt.store.Ingestion;
import dev.basalt.store.Inspector;
import dev.basalt.store.LiveScope;
import dev.basalt.store.Mutations;
import dev.basalt.store.Repairer;
import dev.basalt.store.Settings;
import dev.basalt.store.SnapshotScope;
import dev.basalt.store.TableDefinition;
import dev.basalt.store.TransactionScope;
import dev.basalt.store.Verifier;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * An open store: a directory of tables that share one log.
 *
 * {@snippet :
 * try (Basalt db = Basalt.open(dir)) {
 *     Table sessions = db.table("sessions");
 *     sessions.put(key, value);
 *     byte[] found = sessions.get(key);
 * }
 * }
 *
 * <p>Any number of threads, virtual ones too, may use a store and its tables. No call is broken off by an interrupt.
 * Errors are unchecked, and extend {@link dev.basalt.model.BasaltException}.
 */
public final class Basalt implements AutoCloseable {
    private static final int TRANSACTION_ATTEMPTS = 1000;
    private static final long MAX_RETRY_PAUSE_NANOS = 10_000_000;

    private final Engine engine;
    private final LiveScope live;

    private Basalt(Engine engine) {
        this.engine = engine;
        this.live = new LiveScope(engine);
    }

    /** Opens the store in a directory, or creates it, with every write synced before it is acknowledged. */
    public static Basalt open(Path directory) {
        return open(directory, Options.defaults());
    }

    public static Basalt open(Path directory, Options options) {
        Directory files = new LocalDirectory(directory);
        String tag = options.asOf();
        return tag == null
                ? open(files, options.settings())
                : new Basalt(Engine.openAsOf(files, options.settings(), tag));
    }

    static Basalt open(Directory directory, Settings settings) {
        return new Basalt(Engine.open(directory, settings));
    }

    public static boolean exists(Path directory) {
        return Engine.existsIn(new LocalDirectory(directory));
    }

    /** Checks every checksum and ordering in a store, which may be open elsewhere. */
    public static VerifyReport verify(Path directory) {
        return Verifier.verify(new LocalDirectory(directory));
    }

    /** Copies what can be read of a damaged store that nobody has open into a new directory. The original is only read. */
    public static RepairReport repair(Path damaged, Path target) {
        return Repairer.repair(new LocalDirectory(damaged), new LocalDirectory(target), System.currentTimeMillis());
    }

    /** Describes one {@code .sst} or {@code .stripes} file. */
    public static TableReport inspectFile(Path file) {
        return Inspector.file(new LocalDirectory(file.resolveSibling("")), String.valueOf(file.getFileName()));
    }

    /** A table of bytes to bytes, created on first use. */
    public Table table(String name) {
        return new Table(live, openOrCreate(name, () -> RowFormat.RAW));
    }

    /**
     * A table of records, created on first use, with a column for each field and the {@link Key} fields as its key. If
     * the record has gained nullable fields since, the table gains their columns, and likewise each {@link Index}.
     *
     * @throws SchemaException naming the field, if the record does not fit the table
     */
    public <R extends Record> RecordTable<R> table(String name, Class<R> type) {
        return records(name, RecordShape.of(type, null));
    }

    /** As {@link #table(String, Class)}, with fields of any other type kept in JSON columns. */
    public <R extends Record> RecordTable<R> table(String name, Class<R> type, JsonCodec json) {
        return records(name, RecordShape.of(type, json));
    }

    /** A table of rows, created on first use. An existing table is matched to the schema as it is to a record. */
    public RecordTable<Row> table(String name, Schema schema) {
        return new RecordTable<>(live, reconcile(name, schema, _ -> schema, "the schema"), RowShape.INSTANCE);
    }

    /** An existing typed table, as rows of whatever schema it has. */
    public RecordTable<Row> rows(String name) {
        return new RecordTable<>(live, definition(name), RowShape.INSTANCE);
    }

    private <R extends Record> RecordTable<R> records(String name, RecordShape<R> shape) {
        TableDefinition table = reconcile(name, shape.schema(), shape::adaptedTo, shape.toString());
        if (!engine.isReadOnly()) {
            shape.indexes(name).forEach(engine.indexes()::createIfAbsent);
        }
        return new RecordTable<>(live, table, shape);
    }

    /** Creates the table as {@code fresh}, or adds the columns that {@code wantedOf} its stored schema has more. */
    private TableDefinition reconcile(String name, Schema fresh, UnaryOperator<Schema> wantedOf, String who) {
        Function<TableDefinition, List<Column>> missing = table -> {
            Schema stored = SchemaChanges.typed(table);
            return SchemaChanges.missingFrom(stored, wantedOf.apply(stored), who);
        };
        TableDefinition table = openOrCreate(name, () -> RowFormat.of(fresh));
        return missing.apply(table).isEmpty() || engine.isReadOnly()
                ? table
                : engine.editor().alter(name, latest -> SchemaChanges.addAll(latest, missing.apply(latest)));
    }

    private TableDefinition openOrCreate(String name, Supplier<RowFormat> format) {
        return engine.isReadOnly() ? definition(name) : engine.editor().createIfAbsent(name, format);
    }

    private TableDefinition definition(String name) {
        return engine.catalog().require(name).definition();
    }

    /** The names of the tables, sorted. */
    public List<String> tables() {
        return engine.catalog().names();
    }

    /** An existing table's schema, which is empty for a byte table. */
    public Optional<Schema> schema(String table) {
        return engine.catalog().schema(table);
    }

    /**
     * Rises whenever a table or index is created, altered or dropped, so what was derived from the schemas holds while it stays
     * the same. It starts again from 0 when the store is opened.
     */
    public long schemaVersion() {
        return engine.catalog().schemaVersion();
    }

    /** Removes a table, its rows and its indexes. Snapshots taken before still read it; other handles to it fail. */
    public void dropTable(String name) {
        engine.editor().drop(name);
    }

    /** Removes every row at once. The space is freed in the background. */
    public void truncateTable(String name) {
        live.write(Mutations.delete(definition(name).id(), KeyRange.all()));
        engine.flush();
    }

    /** Adds a nullable column, in which the existing rows read null. Like the other changes, it rewrites nothing. */
    public void addColumn(String table, String column, ColumnType type) {
        engine.editor().alter(table, old -> SchemaChanges.add(old, column, type));
    }

    /** Removes a column that is not part of the key. Adding one of the same name later does not bring its values back. */
    public void dropColumn(String table, String column) {
        engine.editor().alter(table, old -> SchemaChanges.drop(old, column));
    }

    public void renameColumn(String table, String column, String newName) {
        engine.editor().alter(table, old -> SchemaChanges.rename(old, column, newName));
    }

    /** Gives a column a type that holds all its values: see {@link ColumnType#widensTo}. */
    public void widenColumn(String table, String column, ColumnType wider) {
        engine.editor().alter(table, old -> SchemaChanges.widen(old, column, wider));
    }

    public void configure(String table, TableOptions options) {
        engine.editor().alter(table, old -> old.withOptions(requireNonNull(options)));
    }

    /**
     * Builds an index over columns of a typed table, while reads and writes go on, and returns once it can be used: see
     * {@link RecordReader#index}. Its name must be its own in the whole store.
     */
    public IndexInfo createIndex(String name, String table, List<String> columns) {
        return engine.indexes().create(new IndexInfo(name, table, List.copyOf(columns), false));
    }

    /**
     * As {@link #createIndex}, and from then on no two rows may have the same values in the columns. Nulls never clash.
     *
     * @throws dev.basalt.model.DuplicateException leaving no index, if two rows already have
     */
    public IndexInfo createUniqueIndex(String name, String table, List<String> columns) {
        return engine.indexes().create(new IndexInfo(name, table, List.copyOf(columns), true));
    }

    public void dropIndex(String name) {
        engine.indexes().drop(name);
    }

    /** Applies a batch atomically, across tables too. */
    public void write(Batch batch) {
        live.write(batch.mutationsFor(engine));
    }

    /**
     * As {@link #write}, without waiting for the sync. Batches apply in the order of the calls, and the batch may be
     * reused at once. Its writes are acknowledged, and visible, when the future completes. The call itself still waits
     * under back-pressure.
     */
    public CompletableFuture<Void> writeAsync(Batch batch) {
        try {
            return engine.committer().whenPublished(engine.committer().apply(batch.mutationsFor(engine)));
        } catch (BasaltException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    /** Makes every write so far survive power loss, in a store that is {@link Durability#BUFFERED}. */
    public void sync() {
        engine.committer().sync();
    }

    /** The store as it is now. It holds files and memory until it is closed. */
    public Snapshot snapshot() {
        return new Snapshot(new SnapshotScope(engine));
    }

    /**
     * Adds SSTable or stripe files to a table, all or none, and returns how many entries they hold. Their rows win over
     * the table's, and those of a later file over an earlier one's. Each file is verified and copied, and its columns are
     * matched by name. A table that does not exist is created with the first file's schema.
     *
     * @throws SchemaException naming the file and the column, if one does not fit the table
     */
    public long ingest(String table, List<Path> files) {
        return Ingestion.ofFiles(engine, table, files, Ingestion.Mode.APPEND);
    }

    /**
     * As {@link #ingest}, in place of the table's rows. If the first file has another schema, the table is made anew with
     * that, and handles to it must be opened again.
     */
    public long ingestReplacing(String table, List<Path> files) {
        return Ingestion.ofFiles(engine, table, files, Ingestion.Mode.REPLACE);
    }

    /**
     * Names the present state of the whole store, durably. It copies nothing, and keeps the files of this
     * moment until the tag is dropped.
     *
     * @throws ConflictException if there is a tag of that name
     */
    public Tag createTag(String name) {
        return engine.tags().create(name);
    }

    /** Oldest first. */
    public List<Tag> tags() {
        return engine.tags().list();
    }

    /** Frees the files that only this tag held. Snapshots of it that are open still read it. */
    public void dropTag(String name) {
        engine.tags().drop(name);
    }

    /** The store as it was at a tag. Expiry stands still too: rows that were live then are there. */
    public Snapshot asOf(String tag) {
        return new Snapshot(engine.tags().read(tag));
    }

    /**
     * Rolls every table and schema back to a tag, atomically. All tags stay, later ones too. Rows keep their expiry, which
     * may have passed. Handles to a table whose schema this changes must be opened again.
     */
    public void restoreTag(String name) {
        engine.tags().restore(name);
    }

    /**
     * Makes a directory a verified copy of the store as it is now, with its tags, while writers go on. Into an earlier
     * backup of this store it copies only the new files, and that backup stays whole until the new one is. A read-only
     * store can be backed up too.
     *
     * @throws dev.basalt.model.StorageException having changed nothing, if the directory holds anything else
     */
    public BackupReport backup(Path target) {
        return Backup.write(engine, new LocalDirectory(target));
    }

    /**
     * Makes a new or empty directory a store with the present contents of this one. On the same volume it shares the data
     * files by hard links, so it is quick and takes little space, but is no protection against damage.
     */
    public void checkpoint(Path target) {
        Backup.checkpoint(engine, new LocalDirectory(target));
    }

    /** Begins a transaction that the caller commits and, on a conflict, retries. {@link #transact} does both. */
    public Transaction begin() {
        return new Transaction(new TransactionScope(engine));
    }

    /**
     * Runs {@code work} in a serializable transaction and commits it, starting again whenever something that it read
     * has changed. So {@code work} must have no effect outside the transaction. If it throws, nothing is written.
     *
     * @throws ConflictException after a thousand conflicts in a row
     */
    public <T extends @Nullable Object> T transact(Function<Transaction, T> work) {
        for (int attempt = 0; attempt < TRANSACTION_ATTEMPTS; attempt++) {
            try (Transaction transaction = begin()) {
                T result = work.apply(transaction);
                if (transaction.tryCommit()) {
                    return result;
                }
            }
            // Random and growing, so that rivals fall out of step.
            LockSupport.parkNanos(ThreadLocalRandom.current()
                    .nextLong(Math.min(MAX_RETRY_PAUSE_NANOS, 1000L << Math.min(attempt, 20))));
        }
        throw new ConflictException("the transaction met a conflict " + TRANSACTION_ATTEMPTS + " times in a row");
    }

    /** Writes the memtable out as files. Like compaction and cooling, this also happens by itself. */
    public void flush() {
        engine.flush();
    }

    /** Flushes, then merges each table into one sorted run, and frees what is deleted or overwritten. */
    public void compact() {
        engine.compact(false);
    }

    /** Compacts into column stripes, hot ranges too, in every table whose layout policy allows it. */
    public void cool() {
        engine.compact(true);
    }

    /** Returns when background work has caught up: no flush, compaction or cooling is due. */
    public void awaitIdle() {
        engine.awaitIdle();
    }

    /**
     * For a read-only store, whether a writer has changed the files since it was opened, so that opening it again may
     * show more. Always false for the writer.
     */
    public boolean isOutdated() {
        return engine.isOutdated();
    }

    public StoreStats stats() {
        return Inspector.stats(engine);
    }

    /** Which of a table's key ranges are rows and which are stripes, and how each column is encoded. */
    public TableReport inspect(String table) {
        return Inspector.table(engine, table);
    }

    /** For the other modules of Basalt. It is no part of the API, and may change in any release. */
    public Engine engine() {
        return engine;
    }

    /** Flushes and releases everything. Calls under way, and open cursors and snapshots, get a {@code ClosedException}. */
    @Override
    public void close() {
        engine.close();
    }
}
