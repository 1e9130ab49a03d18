package dev.basalt.cli;

import dev.basalt.Basalt;
import dev.basalt.formats.Export;
import dev.basalt.formats.model.FileCompression;
import dev.basalt.formats.model.FileFormat;
import dev.basalt.formats.model.WriteOptions;
import dev.basalt.formats.spi.Field;
import dev.basalt.query.plan.Cancellation;
import dev.basalt.sql.Prepared;
import dev.basalt.sql.Result;
import dev.basalt.sql.Session;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "export",
        description = "Write a table or a query's result to a file.",
        sortOptions = false,
        abbreviateSynopsis = true,
        footer = {
            "",
            "A table comes out in key order. The file appears only when it is complete. This works beside a live writer.",
            "",
            "Examples:",
            "  basalt export db flights flights.parquet",
            "  basalt export db \"SELECT * FROM flights WHERE origin = 'JFK'\" jfk.csv.gz",
            "  basalt export db flights - --format jsonl --as-of monday"
        })
@SuppressWarnings("NullAway.Init") // picocli fills in the arguments.
final class ExportCommand extends StoreCommand {
    @Parameters(index = "1", paramLabel = "TABLE|QUERY", description = "A table's name, or a SELECT statement.")
    String source;

    @Parameters(index = "2", paramLabel = "FILE", description = "The file, or - for standard output.")
    String target;

    @Option(
            names = "--format",
            paramLabel = "NAME",
            description = "${COMPLETION-CANDIDATES}. The default comes from the file's name, and is csv for -.")
    @Nullable
    FileFormat format;

    @Option(
            names = "--compression",
            paramLabel = "none|gzip|zstd",
            description = "Around text. The default comes from the file's name.")
    @Nullable
    FileCompression compression;

    @Option(names = "--spreadsheet", description = "Write CSV in which no text can run as a formula.")
    boolean spreadsheet;

    @Option(names = "--delimiter", paramLabel = "CHAR", description = "For CSV: one character, or tab.")
    @Nullable
    String delimiter;

    @Option(names = "--no-header", description = "For CSV: leave out the line of names.")
    boolean noHeader;

    @Mixin
    AsOf asOf = new AsOf();

    @Override
    void run(Output out) {
        long start = System.nanoTime();
        try (Basalt db = openToRead(directory, asOf.tag)) {
            long rows = db.tables().contains(source) || source.matches("[\\w.-]*")
                    ? write(Export.of(db, source), out)
                    : query(db, out);
            if (!isStandardOutput()) {
                out.line("Exported " + Units.count(rows, "row") + " to " + target + " in " + Units.since(start) + ".");
            }
        }
    }

    private boolean isStandardOutput() {
        return target.equals("-") || target.equals("/dev/stdout");
    }

    private long query(Basalt db, Output out) {
        try (Session session = new Session(db)) {
            Prepared statement = session.prepare(source);
            if (!statement.isQuery()) {
                throw new Failure("only a table or a query can be exported");
            }
            try (Result result = statement.execute(List.of(), Cancellation.withoutTimeout())) {
                List<Field> fields = result.columns().stream()
                        .map(column -> new Field(column.name(), column.type()))
                        .toList();
                return write(Export.of(fields, result::nextBatch), out);
            }
        }
    }

    private long write(Export export, Output out) {
        WriteOptions options =
                new WriteOptions(format, compression, TextFlags.delimiter(delimiter), !noHeader, spreadsheet);
        // Rows on a terminal show their own progress.
        boolean quiet = isStandardOutput() && out.isTerminal();
        try (ProgressLine _ = quiet
                        ? null
                        : ProgressLine.start(out, () -> "Writing: " + Units.count(export.rowsWritten(), "row"));
                Cleanup _ = new Cleanup(export::cancel)) {
            if (!isStandardOutput()) {
                return export.options(options).to(Path.of(target));
            }
            FileFormat chosen = Objects.requireNonNullElse(format, FileFormat.CSV);
            if (out.isTerminal()
                    && !(chosen.isText() && (compression == null || compression == FileCompression.NONE))) {
                throw new Failure("a terminal cannot show this format; name a file, or redirect the output");
            }
            return export.options(options.withFormat(chosen))
                    .to(out.isTerminal() ? new TerminalText(out) : out.bytes());
        }
    }
}
