package dev.basalt.cli;

import com.google.common.collect.ImmutableMap;
import dev.basalt.Basalt;
import dev.basalt.model.Column;
import dev.basalt.model.Schema;
import dev.basalt.report.IndexInfo;
import dev.basalt.report.TableReport;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "inspect",
        description = "Show which key ranges are hot or cold, and the size of each column, JSON path and index.",
        footer = {"", "Examples:", "  basalt inspect db flights", "  basalt inspect db/000012.stripes --format json"})
@SuppressWarnings("NullAway.Init") // picocli fills in the arguments.
final class InspectCommand extends Subcommand {
    enum Form {
        TABLE,
        JSON
    }

    @Parameters(index = "0", paramLabel = "DIR|FILE", description = "A store, or one .sst or .stripes file.")
    Path path;

    @Parameters(index = "1", arity = "0..1", paramLabel = "TABLE", description = "Only this table of the store.")
    @Nullable
    String tableName;

    @Option(names = "--format", paramLabel = "table|json", description = "The default is table.")
    Form format = Form.TABLE;

    @Override
    void run(Output out) {
        List<TableReport> reports = Files.isRegularFile(path) ? List.of(inspectFile()) : inspectStore();
        if (format == Form.JSON) {
            out.line(JsonPrinter.json(Map.of(
                    "tables", reports.stream().map(InspectCommand::fields).toList())));
            return;
        }
        if (reports.isEmpty()) {
            out.line("The store has no tables.");
        }
        for (int i = 0; i < reports.size(); i++) {
            out.verbatim(i == 0 ? "" : "\n");
            new TableDrawing(out, reports.get(i)).draw();
            reports.get(i).indexes().forEach(index -> out.line(describe(index)));
        }
    }

    private static String describe(TableReport.IndexSize size) {
        IndexInfo index = size.index();
        return (index.unique() ? "Unique index " : "Index ") + index.name() + " (" + String.join(", ", index.columns())
                + "): " + Units.size(size.bytes()) + " on disk, entries: " + Units.count(size.entries());
    }

    private TableReport inspectFile() {
        if (!path.toString().endsWith(".sst") && !path.toString().endsWith(".stripes")) {
            throw new Failure(path + " is neither a store's directory nor a .sst or .stripes file");
        }
        if (tableName != null) {
            throw new Failure("a file holds one table, so inspect takes no TABLE with it");
        }
        return Basalt.inspectFile(path.toAbsolutePath());
    }

    private List<TableReport> inspectStore() {
        try (Basalt db = StoreCommand.openToRead(path)) {
            return (tableName == null ? db.tables() : List.of(tableName))
                    .stream().map(db::inspect).toList();
        }
    }

    private static Map<String, ?> fields(TableReport table) {
        return ImmutableMap.of(
                "name",
                table.name(),
                "typed",
                table.schema().isPresent(),
                "schema",
                table.schema().map(Schema::columns).orElse(List.of()).stream()
                        .map(column -> ImmutableMap.of(
                                "name", column.name(), "type", column.type(), "nullable", column.nullable()))
                        .toList(),
                "key",
                table.schema().map(Schema::key).orElse(List.of()).stream()
                        .map(Column::name)
                        .toList(),
                "memtableKeys",
                table.memtableKeys(),
                "ranges",
                table.ranges().stream().map(InspectCommand::fields).toList(),
                "columns",
                table.columns().stream().map(InspectCommand::fields).toList(),
                "indexes",
                table.indexes().stream().map(InspectCommand::fields).toList());
    }

    private static Map<String, ?> fields(TableReport.Range range) {
        return ImmutableMap.of(
                "file", range.file(),
                "run", range.run(),
                "cold", range.cold(),
                "firstKey", range.firstKey(),
                "lastKey", range.lastKey(),
                "entries", range.entries(),
                "bytes", range.bytes());
    }

    private static Map<String, ?> fields(TableReport.ColumnSize column) {
        return ImmutableMap.of(
                "name",
                column.name(),
                "type",
                column.type(),
                "chunksByEncoding",
                column.chunksByEncoding(),
                "bytes",
                column.storedBytes(),
                "rawBytes",
                column.rawBytes(),
                "ratio",
                Units.rounded(column.ratio(), 2),
                "paths",
                column.paths().stream().map(InspectCommand::fields).toList());
    }

    private static Map<String, ?> fields(TableReport.IndexSize size) {
        return ImmutableMap.of(
                "name",
                size.index().name(),
                "columns",
                size.index().columns(),
                "unique",
                size.index().unique(),
                "entries",
                size.entries(),
                "bytes",
                size.bytes());
    }
}
