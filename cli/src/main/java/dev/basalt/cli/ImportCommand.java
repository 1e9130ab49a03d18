package dev.basalt.cli;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.basalt.Basalt;
import dev.basalt.formats.Import;
import dev.basalt.formats.ImportReport;
import dev.basalt.formats.model.FileFormat;
import dev.basalt.model.Column;
import dev.basalt.model.Schema;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "import",
        description = "Load a file into a table, whole or not at all.",
        sortOptions = false,
        abbreviateSynopsis = true,
        footer = {
            "",
            "Text may be in gzip or zstd. Its types are inferred from the whole file, and a column that no type holds exactly stays text.",
            "",
            "Examples:",
            "  basalt import db flights flights.csv.gz --key time_hour,carrier,flight --null NA",
            "  basalt import db trips trips.parquet --append",
            "  gunzip -c events.gz | basalt import db events - --format jsonl --rejects bad.jsonl"
        })
@SuppressWarnings("NullAway.Init") // picocli fills in the arguments.
final class ImportCommand extends TableCommand {
    /** How long a signal waits for the import to remove what it has staged. The next open does so otherwise. */
    private static final long UNWIND_SECONDS = 3;

    @Parameters(index = "2", paramLabel = "FILE", description = "The file, or - for standard input.")
    String file;

    @Option(
            names = "--format",
            paramLabel = "NAME",
            description = "${COMPLETION-CANDIDATES}. The default comes from the file's name.")
    @Nullable
    FileFormat format;

    @Option(
            names = "--key",
            split = ",",
            paramLabel = "COLUMN",
            description = "The key's columns, in order. Without it, the row number.")
    List<String> key = new ArrayList<>();

    @Option(names = "--append", description = "Add to the table's rows.")
    boolean append;

    @Option(names = "--replace", description = "Replace the table, schema and all.")
    boolean replace;

    @Option(
            names = "--last-wins",
            description = "Let a row replace an earlier one with its key, in the file or the table.")
    boolean lastWins;

    @Option(names = "--bytes", description = "Make a byte table, from the columns key, value and expires_at.")
    boolean bytes;

    @Option(names = "--dry-run", description = "Print the schema, and write nothing.")
    boolean dryRun;

    @Option(names = "--rejects", paramLabel = "FILE", description = "Set bad records aside in this file, and go on.")
    @Nullable
    Path rejects;

    @Mixin
    TextFlags text = new TextFlags();

    @Override
    void run(Output out) {
        long start = System.nanoTime();
        Import job = job();
        ImportReport report;
        try (ProgressLine _ = ProgressLine.start(out, () -> describe(job.progress()))) {
            report = dryRun ? rehearse(job) : load(job);
        }
        printSchema(out, report.schema());
        report.notes().forEach(out::line);
        if (dryRun) {
            out.line("This was a dry run: nothing was written.");
            return;
        }
        if (report.superseded() > 0) {
            out.line("Left out " + Units.count(report.superseded(), "row") + " whose key came again later.");
        }
        if (report.rejected() > 0) {
            out.line("Set " + Units.count(report.rejected(), "bad record") + " aside in " + rejects + ".");
        }
        out.line("Imported " + Units.count(report.rows(), "row") + " into " + tableName + " in " + Units.since(start)
                + ".");
    }

    private Import job() {
        Import job = file.equals("-") ? Import.from(System.in, "standard input") : Import.from(Path.of(file));
        job.options(text.options().format(format).build())
                .key(key.stream().map(String::strip).toArray(String[]::new));
        if (append) {
            job.append();
        }
        if (replace) {
            job.replace();
        }
        if (lastWins) {
            job.lastWins();
        }
        if (bytes) {
            job.bytes();
        }
        return rejects == null ? job : job.rejects(rejects);
    }

    private ImportReport rehearse(Import job) {
        try (Basalt db = Basalt.exists(directory) ? openToRead() : null) {
            return job.dryRun(db, tableName);
        }
    }

    private ImportReport load(Import job) {
        CountDownLatch unwound = new CountDownLatch(1);
        try (Cleanup _ = new Cleanup(() -> {
            job.cancel();
            var _ = Uninterruptibles.awaitUninterruptibly(unwound, UNWIND_SECONDS, TimeUnit.SECONDS);
        })) {
            try (LoadingStore store = new LoadingStore(directory)) {
                return job.into(store.db(), tableName);
            } finally {
                unwound.countDown();
            }
        }
    }

    private static String describe(Import.Progress progress) {
        String stage = switch (progress.stage()) {
            case INSPECTING -> "Inspecting ";
            case READING -> "Reading    ";
            case SORTING -> "Sorting    ";
        };
        return stage + ProgressLine.bar(progress.share());
    }

    private static void printSchema(Output out, Schema schema) {
        TablePrinter table = new TablePrinter(out, "", List.of("column", "type", "key"));
        for (Column column : schema.columns()) {
            int place = schema.key().indexOf(column);
            table.add(column.name(), column.type(), place < 0 ? "" : place + 1);
        }
        table.finish();
    }
}
