package dev.basalt.cli;

import dev.basalt.Basalt;
import dev.basalt.Durability;
import dev.basalt.Options;
import dev.basalt.RecordCursor;
import dev.basalt.RecordTable;
import dev.basalt.cli.csv.CsvFile;
import dev.basalt.cli.csv.CsvOptions;
import dev.basalt.cli.csv.CsvSource;
import dev.basalt.cli.load.CsvImport;
import dev.basalt.model.Column;
import dev.basalt.model.KeyRange;
import dev.basalt.model.Limits;
import dev.basalt.model.Row;
import dev.basalt.model.Schema;
import dev.basalt.model.TableOptions;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "import",
        description = "Load a CSV file, plain or gzipped, into a typed table.",
        sortOptions = false,
        abbreviateSynopsis = true,
        footer = {
            "",
            "The whole file is checked, and its types are inferred, before anything is written. A column that no type holds exactly stays text.",
            "",
            "Example:",
            "  basalt import db flights flights.csv.gz --key time_hour,carrier,flight --null NA"
        })
@SuppressWarnings("NullAway.Init") // picocli fills in the arguments.
final class ImportCommand extends TableCommand {
    @Parameters(index = "2", paramLabel = "FILE", description = "The CSV file.")
    Path path;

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

    @Mixin
    CsvFlags csv = new CsvFlags();

    @Override
    void run(Output out) {
        if (append && replace) {
            throw new Failure("choose one of --append and --replace");
        }
        Limits.checkName(tableName, "table");
        key.replaceAll(String::strip);
        long start = System.nanoTime();
        CsvOptions options = csv.options();
        CsvFile file = new CsvFile(CsvSource.of(path), options);
        // A file that is refused creates no store.
        CsvImport plan = Basalt.exists(directory) ? null : CsvImport.asNewTable(file, key);
        long rows;
        try (Basalt db = Basalt.open(directory, Options.defaults().withDurability(Durability.BUFFERED))) {
            if (db.tables().contains(tableName) && !replace) {
                RecordTable<Row> table = tableToAddTo(db, options);
                plan = CsvImport.asMoreRows(file, table);
                rows = addRows(db, plan, table);
            } else {
                plan = plan == null ? CsvImport.asNewTable(file, key) : plan;
                rows = createTable(db, plan);
            }
        }
        printSchema(out, plan);
        out.line("Imported " + Units.count(rows, "row") + " into " + tableName + " in " + Units.since(start) + ".");
    }

    private RecordTable<Row> tableToAddTo(Basalt db, CsvOptions options) {
        Schema schema = db.schema(tableName)
                .orElseThrow(() -> new Failure(
                        "table " + tableName + " holds bytes, not columns; choose another name, or --replace it"));
        RecordTable<Row> table = db.rows(tableName);
        try (RecordCursor<Row> rows = table.scan(KeyRange.all())) {
            if (!append && rows.next()) {
                throw new Failure("table " + tableName + " already has rows; say --append or --replace");
            }
        }
        boolean sameKey = key.isEmpty()
                || key.equals(schema.key().stream().map(Column::name).toList());
        if (!sameKey
                || !options.types().entrySet().stream()
                        .allMatch(type -> schema.column(type.getKey()).type().equals(type.getValue()))) {
            throw new Failure("table " + tableName + " is " + schema + ", and only --replace changes its key or types");
        }
        return table;
    }

    private static long addRows(Basalt db, CsvImport plan, RecordTable<Row> table) {
        long rows = plan.writeTo(db, table);
        db.sync();
        return rows;
    }

    private long createTable(Basalt db, CsvImport plan) {
        TableOptions options = TableOptions.DEFAULTS;
        if (db.tables().contains(tableName)) {
            options = db.inspect(tableName).options();
            db.dropTable(tableName);
        }
        RecordTable<Row> table = db.table(tableName, plan.schema());
        try (Cleanup halfTable = new Cleanup(() -> db.dropTable(tableName))) {
            db.configure(tableName, options);
            long rows = addRows(db, plan, table);
            halfTable.cancel();
            return rows;
        }
    }

    private static void printSchema(Output out, CsvImport plan) {
        Map<String, String> notes = new HashMap<>();
        plan.columns()
                .forEach(column -> column.whyText().ifPresent(why -> notes.put(column.name(), "stays text: " + why)));
        TablePrinter table = new TablePrinter(
                out, "", notes.isEmpty() ? List.of("column", "type", "key") : List.of("column", "type", "key", "note"));
        for (Column column : plan.schema().columns()) {
            int place = plan.schema().key().indexOf(column);
            Object[] cells = {
                column.name(), column.type(), place < 0 ? "" : place + 1, notes.getOrDefault(column.name(), "")
            };
            table.add(Arrays.copyOf(cells, notes.isEmpty() ? 3 : 4));
        }
        table.finish();
    }
}
