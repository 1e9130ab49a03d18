package dev.basalt.store;

import static java.util.Objects.requireNonNull;

import dev.basalt.compaction.FileImports;
import dev.basalt.compaction.Run;
import dev.basalt.compaction.RunWriter;
import dev.basalt.compaction.Slice;
import dev.basalt.compaction.Tree;
import dev.basalt.core.EntryCursor;
import dev.basalt.core.RangeSet;
import dev.basalt.core.SortedFile;
import dev.basalt.core.io.Directory;
import dev.basalt.core.io.FileKind;
import dev.basalt.core.io.FileOutput;
import dev.basalt.core.row.RowFormat;
import dev.basalt.model.ClosedException;
import dev.basalt.model.Column;
import dev.basalt.model.ConflictException;
import dev.basalt.model.KeyRange;
import dev.basalt.model.Limits;
import dev.basalt.model.TableOptions;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Adds whole files to a table in one step. They are staged in the store's own directory, where no manifest lists them
 * until {@link #commit}, so closing without one, or the next open after a crash, removes them. Any thread may stage.
 */
public final class Ingestion implements AutoCloseable {
    private final Engine engine;
    private final String name;
    private final Mode mode;
    /** The table that the rows are encoded for, or null if the commit is to make one. */
    private final @Nullable TableDefinition target;

    private final RowFormat format;
    private final TableOptions options;
    private final List<Slice> staged = new ArrayList<>();
    private final List<Slice> withdrawn = new ArrayList<>();
    private final List<String> scratch = new ArrayList<>();
    private volatile boolean ended;

    /** What becomes of a table that exists. */
    public enum Mode {
        /** It must have no rows. */
        NEW,
        /** The new rows win over its own. */
        APPEND,
        /** Its rows go. If the schema differs, it is dropped and made anew. */
        REPLACE
    }

    /** The sum of a file's keys and values in row form, and its longest value. */
    public record Totals(long rowBytes, int largestValueBytes) implements FileImports.Sizes {}

    public Ingestion(Engine engine, String table, RowFormat wanted, Mode mode) {
        engine.health.checkWritable();
        Limits.checkName(table, "table");
        this.engine = engine;
        this.name = table;
        this.mode = mode;
        TableState existing = engine.catalog().find(table);
        boolean keeps = existing != null && (mode != Mode.REPLACE || looksAlike(existing.format(), wanted));
        this.target = keeps ? requireNonNull(existing).definition() : null;
        this.format = target == null ? wanted : target.format();
        this.options =
                existing == null ? TableOptions.DEFAULTS : existing.definition().options();
        checkMode();
        ForeignFile.checkKind(wanted.current(), format.current(), table);
    }

    /** Whether the two differ in nothing but their columns' ids and their past. */
    private static boolean looksAlike(RowFormat a, RowFormat b) {
        return a.current().isRaw() == b.current().isRaw()
                && withoutIds(a.schema().columns()).equals(withoutIds(b.schema().columns()))
                && withoutIds(a.schema().key()).equals(withoutIds(b.schema().key()));
    }

    private static List<Column> withoutIds(List<Column> columns) {
        return columns.stream()
                .map(column -> new Column(1, column.name(), column.type(), column.nullable()))
                .toList();
    }

    /** Adds files from outside the store. A table that is made for them takes the schema of the first. */
    public static long ofFiles(Engine engine, String table, List<Path> files, Mode mode) {
        if (files.isEmpty()) {
            throw new IllegalArgumentException("there are no files to ingest");
        }
        RowFormat format;
        try (ForeignFile first = ForeignFile.open(files.getFirst())) {
            format = RowFormat.reading(first.codec());
        }
        try (Ingestion ingestion = new Ingestion(engine, table, format, mode)) {
            files.forEach(ingestion::addFile);
            return ingestion.commit();
        }
    }

    /** Rows are to be encoded under the newest schema of this. */
    public RowFormat format() {
        return format;
    }

    public TableOptions options() {
        return options;
    }

    /** The usual size of a file, counted in row form. */
    public long fileBytes() {
        return engine.settings.fileBytes();
    }

    /** Stages values in key order as files of the usual size: stripes if asked, unless the table's layout is fixed. */
    public void write(EntryCursor sorted, boolean stripes, long expectedRowBytes) {
        stage(() -> writer().writeBase(sorted, isStripes(stripes) ? RangeSet.ALL : RangeSet.EMPTY, expectedRowBytes));
    }

    /** Whether the table's layout policy leads to stripes for one who would, or would not, like them. */
    public boolean isStripes(boolean preferred) {
        return options.layout() == TableOptions.LayoutPolicy.AUTO
                ? preferred
                : options.layout() == TableOptions.LayoutPolicy.COLUMNS;
    }

    /** Stages one file of at least one value, with no deletes or expiries, which {@code writer} writes and finishes. */
    public void writeFile(FileKind kind, Function<FileOutput, Totals> writer) {
        stage(() -> List.of(Slice.whole(FileImports.write(engine.files, kind, writer))));
    }

    /** Checks a file from outside the store, and stages a copy. Its columns are matched to the table's by name. */
    public void addFile(Path file) {
        try (ForeignFile foreign = ForeignFile.open(file)) {
            stage(() -> foreign.copyInto(engine, name, format, writer()));
        }
    }

    private RunWriter writer() {
        return new RunWriter(
                        engine.files,
                        format,
                        options.compressRows(),
                        engine.settings.fileBytes(),
                        engine.now(),
                        () -> ended || engine.health.isClosed())
                .keepingExpired();
    }

    private void stage(Supplier<List<Slice>> write) {
        checkOpen();
        List<Slice> written;
        try {
            written = write.get();
        } catch (RuntimeException e) {
            checkOpen();
            throw e;
        }
        synchronized (this) {
            if (ended) {
                engine.files.discard(written);
            } else {
                staged.addAll(written);
            }
        }
        checkOpen();
    }

    private void checkOpen() {
        if (ended) {
            throw new ClosedException("the ingest");
        }
        engine.health.checkWritable();
    }

    /** Takes back the files staged so far, in the order added. They can be read until this is closed. */
    public synchronized List<SortedFile> withdraw() {
        List<SortedFile> files =
                staged.stream().map(slice -> slice.file().contents()).toList();
        withdrawn.addAll(staged);
        staged.clear();
        return files;
    }

    public Directory directory() {
        return engine.files.directory();
    }

    /** A free name in {@link #directory()}, whose file is deleted on closing, or by the next open after a crash. */
    public synchronized String newScratchName() {
        checkOpen();
        scratch.add(Leftovers.scratchName(engine.files.takeNumber()));
        return scratch.getLast();
    }

    /** Makes the staged files part of the table, and returns their entries. Where they overlap, the later one wins. */
    public long commit() {
        return commit(() -> {});
    }

    /** As {@link #commit()}, unless {@code check} throws. It runs while writers are held, and may read the store. */
    public synchronized long commit(Runnable check) {
        checkOpen();
        ended = true;
        List<Slice> written = List.copyOf(staged);
        List<Run> runs = Run.layered(written);
        try (IngestedIndexes indexes = new IngestedIndexes(engine, name, runs, format)) {
            AtomicBoolean committed = new AtomicBoolean();
            while (!committed.get()) {
                indexes.sort(this::stays);
                engine.barrier.hold(() -> {
                    if (indexes.areSorted(this::stays)) {
                        checkMode();
                        check.run();
                        staged.clear();
                        engine.editor.install(
                                Stream.concat(written.stream(), indexes.handOver().stream())
                                        .toList(),
                                catalog -> indexes.applyTo(catalog, applyTo(catalog, runs), mode == Mode.APPEND),
                                false);
                        committed.set(true);
                    }
                });
            }
        } catch (IllegalStateException e) {
            throw engine.explain(e);
        }
        return written.stream().mapToLong(Slice::entries).sum();
    }

    /** Whether the table can read the staged rows, so that it need not be made anew. */
    private boolean stays(TableState existing) {
        return target == null ? existing.definition().hasFormat(format) : existing.id() == target.id();
    }

    private void checkMode() {
        TableState existing = engine.catalog().find(name);
        if (mode == Mode.NEW && existing != null) {
            try (RowScan rows = new RowScan(new LiveScope(engine), existing.definition(), KeyRange.all(), false)) {
                if (rows.next()) {
                    throw new ConflictException("table " + name + " already has rows");
                }
            }
        }
    }

    private Catalog applyTo(Catalog catalog, List<Run> runs) {
        TableState existing = target == null ? catalog.find(name) : catalog.require(target);
        if (existing != null && stays(existing)) {
            return catalog.loading(
                    existing.id(), (mode == Mode.APPEND ? existing.tree() : Tree.EMPTY).withLoaded(runs));
        }
        if (existing != null && mode != Mode.REPLACE) {
            throw new ConflictException("table " + name + " was created meanwhile, with another schema");
        }
        TableDefinition fresh = new TableDefinition(catalog.nextTable(), name, format, options);
        return (existing == null ? catalog : catalog.dropping(existing.id()))
                .adding(engine.editor.emptyTable(fresh))
                .loading(fresh.id(), Tree.EMPTY.withLoaded(runs));
    }

    /** Deletes the scratch files, and whatever was staged and not committed. */
    @Override
    public synchronized void close() {
        ended = true;
        engine.files.discard(staged);
        engine.files.discard(withdrawn);
        scratch.forEach(engine.files::delete);
        List.of(staged, withdrawn, scratch).forEach(List::clear);
    }
}
