package dev.basalt.cli;

import dev.basalt.Basalt;
import dev.basalt.formats.text.Escapes;
import dev.basalt.model.Row;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "get",
        description = "Print the value or row that has a key.",
        footer = {
            "",
            "Examples:",
            "  basalt get db sessions ada",
            "  basalt get db flights 2013-01-01T10:00:00Z UA 1545 --format json"
        })
final class GetCommand extends TableCommand {
    @Parameters(index = "2..*", arity = "1..*", paramLabel = "KEY", description = "One value for each key column.")
    List<String> key = new ArrayList<>();

    @Option(
            names = "--format",
            paramLabel = "table|csv|json",
            description = "Without it: the bare value, or a line for each column.")
    @Nullable
    Format format;

    @Mixin
    AsOf asOf = new AsOf();

    @Override
    void run(Output out) {
        try (Basalt db = openToRead(directory, asOf.tag)) {
            AnyTable table = AnyTable.open(db, tableName);
            Row row = table.require(key);
            if (format == Format.JSON) {
                out.line(JsonPrinter.json(row));
            } else if (format != null) {
                RowPrinter printer = format.printer(out, row.schema());
                printer.print(row);
                printer.finish();
            } else if (table instanceof AnyTable.Bytes) {
                out.line(TablePrinter.cell(row.get("value")));
            } else {
                printByColumn(out, row);
            }
        }
    }

    private static void printByColumn(Output out, Row row) {
        List<String> names = row.schema().columns().stream()
                .map(column -> Escapes.visible(column.name()))
                .toList();
        int width = names.stream().mapToInt(String::length).max().orElseThrow();
        for (int i = 0; i < names.size(); i++) {
            out.line(names.get(i) + " ".repeat(width + 2 - names.get(i).length()) + TablePrinter.cell(row.get(i)));
        }
    }
}
