package dev.basalt.formats;

import com.google.common.base.Preconditions;
import dev.basalt.Basalt;
import dev.basalt.bulk.load.RefusedRow;
import dev.basalt.bulk.load.TableLoad;
import dev.basalt.formats.model.ReadOptions;
import dev.basalt.formats.spi.InputFile;
import dev.basalt.formats.spi.RowInput;
import dev.basalt.model.ConflictException;
import dev.basalt.model.FormatException;
import dev.basalt.model.Schema;
import dev.basalt.scan.ColumnBatch;
import dev.basalt.store.Ingestion;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Loads a file into a table, whole or not at all, even if the process is killed. Memory does not grow with the file.
 *
 * {@snippet :
 * ImportReport report = Import.from(Path.of("orders.csv.gz")).key("id").into(db, "orders");
 * }
 *
 * <p>An import runs once. Messages name the options of {@code basalt import}, which have the same names here and in
 * {@link ReadOptions}. Other threads may call {@link #progress()} and {@link #cancel()}.
 */
public final class Import {
    /** What an import is busy with. */
    public enum Stage {
        /** Copying a stream to a file, or learning the columns' types. */
        INSPECTING,
        READING,
        /** Writing the rows in key order, if they did not come so. */
        SORTING
    }

    /** {@code share} is of the stage, from 0 to 1. */
    public record Progress(Stage stage, double share) {}

    private final Source source;
    private final List<String> notes = new CopyOnWriteArrayList<>();
    private ReadOptions options = ReadOptions.defaults();
    private List<String> key = List.of();
    private Ingestion.Mode mode = Ingestion.Mode.NEW;
    private boolean lastWins;
    private boolean bytes;
    private @Nullable Path rejectsFile;
    private boolean started;
    private volatile Supplier<Progress> progress = () -> new Progress(Stage.INSPECTING, 0);
    private volatile boolean cancelled;
    private volatile @Nullable InputFile reading;

    private Import(Source source) {
        this.source = source;
    }

    public static Import from(Path file) {
        return new Import(new Source(file.toString(), file, null));
    }

    /** Reads the stream to its end, and leaves it open. {@code name} is for messages, and may give the format. */
    public static Import from(InputStream stream, String name) {
        return new Import(new Source(name, null, stream));
    }

    public Import options(ReadOptions value) {
        options = value;
        return this;
    }

    /** The key's columns, in order. Without them, rows are numbered from 1 in the hidden column {@code _rowid}. */
    public Import key(String... columns) {
        key = List.of(columns);
        return this;
    }

    /** Adds to the table's rows, matching columns by name. */
    public Import append() {
        return mode(Ingestion.Mode.APPEND);
    }

    /** Takes the place of the table's rows and schema. */
    public Import replace() {
        return mode(Ingestion.Mode.REPLACE);
    }

    private Import mode(Ingestion.Mode value) {
        if (mode != Ingestion.Mode.NEW && mode != value) {
            throw new IllegalArgumentException("choose one of --append and --replace");
        }
        mode = value;
        return this;
    }

    /** Lets a row take the place of an earlier one with its key, in the file or the table. It is an error otherwise. */
    public Import lastWins() {
        lastWins = true;
        return this;
    }

    /** Makes a table of bytes to bytes, from the columns {@code key}, {@code value} and, if any, {@code expires_at}. */
    public Import bytes() {
        bytes = true;
        return this;
    }

    /** Sets bad records aside in a file, in the format that its name gives, or else as JSON Lines. */
    public Import rejects(Path file) {
        rejectsFile = file;
        return this;
    }

    /** Learns the schema that {@link #into} would use, and writes nothing. {@code db} is null if there is no store yet. */
    public ImportReport dryRun(@Nullable Basalt db, String table) {
        Destination destination = begin(db, table);
        try (Scratch scratch = Scratch.temporary();
                Rejects rejects = new Rejects(options.rejects(), null, rejectsFile != null)) {
            InputFile file = open(destination, rejects, scratch);
            try (RowInput input = Formats.read(file)) {
                Schema schema = destination.columnsOf(destination.formatFor(file, input.fields()));
                TableRows.match(file, input.fields(), schema, table);
                return new ImportReport(schema, 0, rejects.count(), 0, List.copyOf(notes));
            }
        }
    }

    /** Creates the table if need be. One that has rows needs {@link #append()} or {@link #replace()}. */
    public ImportReport into(Basalt db, String table) {
        Destination destination = begin(db, table);
        source.checkIsNot(rejectsFile);
        try (Scratch scratch = Scratch.in(db, table);
                Rejects rejects = new Rejects(options.rejects(), rejectsFile, rejectsFile != null)) {
            InputFile file = open(destination, rejects, scratch);
            try (RowInput input = Formats.read(file);
                    Ingestion ingestion =
                            new Ingestion(db.engine(), table, destination.formatFor(file, input.fields()), mode)) {
                Schema schema = destination.columnsOf(ingestion.format());
                long lastNumber = destination.lastRowNumber();
                TableRows rows = new TableRows(file, input, schema, table, lastNumber);
                TableLoad load = new TableLoad(db.engine(), table, ingestion, keying(rows), this::checkWanted);
                stage(load, rows, input);
                rejects.finish();
                ingestion.commit(() -> {
                    checkWanted();
                    if (rows.areNumbered() && destination.lastRowNumber() > lastNumber) {
                        throw new ConflictException("table " + table
                                + " gained rows during the import, which took the same row numbers: run it again");
                    }
                });
                return new ImportReport(
                        schema, rows.count() - load.repeats(), rejects.count(), load.repeats(), List.copyOf(notes));
            }
        } catch (FormatException e) {
            checkWanted();
            throw e;
        }
    }

    private Destination begin(@Nullable Basalt db, String table) {
        Preconditions.checkState(!started, "an import runs once");
        started = true;
        return new Destination(db, table, mode, key, bytes);
    }

    private InputFile open(Destination destination, Rejects rejects, Scratch scratch) {
        InputFile file = source.open(options, rejects.sink(), destination.knownTypes(), notes::add, scratch);
        progress = () -> new Progress(Stage.INSPECTING, file.progress());
        reading = file;
        checkWanted();
        return file;
    }

    private TableLoad.Keying keying(TableRows rows) {
        return rows.areNumbered()
                ? TableLoad.Keying.NUMBERED
                : lastWins ? TableLoad.Keying.LAST_WINS : TableLoad.Keying.DISTINCT;
    }

    private void stage(TableLoad load, TableRows rows, RowInput input) {
        try {
            load.stage(
                    () -> {
                        checkWanted();
                        ColumnBatch batch = rows.next();
                        Progress read = new Progress(Stage.READING, input.progress());
                        long count = Math.max(1, rows.count());
                        progress = () -> load.sortedRows() == 0
                                ? read
                                : new Progress(Stage.SORTING, (double) load.sortedRows() / count);
                        return batch;
                    },
                    mode == Ingestion.Mode.APPEND);
        } catch (RefusedRow refused) {
            throw rows.explain(refused);
        }
    }

    public Progress progress() {
        return progress.get();
    }

    /** Makes the import end with a {@link CancellationException} and change nothing, unless it has committed. */
    public void cancel() {
        cancelled = true;
        InputFile file = reading;
        if (file != null) {
            file.breakOff();
        }
    }

    private void checkWanted() {
        if (cancelled) {
            throw new CancellationException("the import was cancelled");
        }
    }
}
