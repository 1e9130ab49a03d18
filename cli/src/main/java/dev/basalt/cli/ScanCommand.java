package dev.basalt.cli;

import dev.basalt.Basalt;
import dev.basalt.model.KeyRange;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "scan",
        description = "Print rows in key order.",
        sortOptions = false,
        footer = {
            "",
            "Repeat --from, --to or --prefix to give a value for each of the key's first columns.",
            "",
            "Examples:",
            "  basalt scan db sessions --prefix user: --reverse --limit 10",
            "  basalt scan db flights --prefix 2013-01-01T10:00:00Z --prefix UA --format csv"
        })
final class ScanCommand extends TableCommand {
    @Option(names = "--from", paramLabel = "K", description = "Start at this key.")
    List<String> from = new ArrayList<>();

    @Option(names = "--to", paramLabel = "K", description = "Stop before this key.")
    List<String> to = new ArrayList<>();

    @Option(
            names = "--prefix",
            paramLabel = "K",
            description = "Only keys that begin so. The last value, if text, need only begin its column.")
    List<String> prefix = new ArrayList<>();

    @Option(names = "--reverse", description = "Go from the range's last key to its first.")
    boolean reverse;

    @Option(names = "--limit", paramLabel = "N", description = "Print at most this many rows.")
    long limit = Long.MAX_VALUE;

    @Option(names = "--format", paramLabel = "table|csv|json", description = "The default is table.")
    Format format = Format.TABLE;

    @Mixin
    AsOf asOf = new AsOf();

    @Override
    void run(Output out) {
        if (limit < 0) {
            throw new Failure("--limit cannot be negative");
        }
        try (Basalt db = openToRead(directory, asOf.tag)) {
            AnyTable table = AnyTable.open(db, tableName);
            KeyRange range = range(table);
            RowPrinter printer = format.printer(out, table.schema());
            table.scan(range, reverse, limit, printer::print);
            printer.finish();
        }
    }

    private KeyRange range(AnyTable table) {
        KeyRange range = prefix.isEmpty() ? KeyRange.all() : table.startingWith(table.leadingKey(prefix));
        if (!from.isEmpty()) {
            range = range.intersect(KeyRange.from(table.bound(table.leadingKey(from))));
        }
        return to.isEmpty() ? range : range.intersect(KeyRange.before(table.bound(table.leadingKey(to))));
    }
}
