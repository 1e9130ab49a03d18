package dev.basalt.cli;

import dev.basalt.formats.text.Escapes;
import dev.basalt.model.Column;
import dev.basalt.model.ColumnType;
import dev.basalt.model.Schema;
import dev.basalt.report.IndexInfo;
import dev.basalt.sql.Session;
import dev.basalt.sql.model.ResultColumn;
import dev.basalt.sql.model.TypeNames;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** The commands beside SQL, spelled as psql spells them. */
final class SlashCommands {
    static final List<String> HELP = List.of(
            "A statement ends with a semicolon, and may take several lines.",
            "  \\d                       List the tables",
            "  \\d TABLE                 Describe a table",
            "  \\format table|csv|json   Choose how rows are printed",
            "  \\?                       Show this help",
            "  \\q or Ctrl-D             Leave the shell",
            "  Ctrl-C                   Cancel the running statement, or drop what is being typed",
            "  Tab, Up, Ctrl-R          Complete a name; recall or search earlier statements");

    private final SqlStore store;
    private final Output out;
    private Format format;

    SlashCommands(SqlStore store, Output out, Format format) {
        this.store = store;
        this.out = out;
        this.format = format;
    }

    Format format() {
        return format;
    }

    void run(String line) {
        String[] words = line.strip().split("\\s+", 2);
        String argument = words.length == 1 ? "" : words[1];
        switch (words[0]) {
            case "\\d", "\\dt", "\\d+" -> {
                if (argument.isEmpty()) {
                    listTables(store.toRead());
                } else {
                    describe(store.toRead(), argument);
                }
            }
            case "\\format" ->
                format = Arrays.stream(Format.values())
                        .filter(choice -> choice.name().equalsIgnoreCase(argument))
                        .findFirst()
                        .orElseThrow(() -> new Failure("\\format takes table, csv or json"));
            case "\\?", "\\h" -> HELP.forEach(out::line);
            default -> throw new Failure("there is no command " + Escapes.quoted(words[0]) + " here; \\? lists them");
        }
    }

    private void listTables(Session session) {
        RowPrinter printer = printer("table", "columns", "key");
        for (String table : session.tables()) {
            Schema schema = session.schema(table);
            printer.add(
                    table,
                    schema.columns().size(),
                    schema.key().stream().map(Column::name).collect(Collectors.joining(", ")));
        }
        printer.finish();
    }

    private void describe(Session session, String name) {
        String table = find(session.tables(), name);
        Schema schema = session.schema(table);
        RowPrinter printer = printer("column", "type", "nullable", "key");
        for (Column column : schema.columns()) {
            int place = schema.key().indexOf(column);
            Object absent = format == Format.TABLE ? "" : null;
            printer.add(
                    column.name(),
                    TypeNames.declared(column.type()),
                    column.nullable(),
                    place < 0 ? absent : place + 1);
        }
        printer.finish();
        for (IndexInfo index : format == Format.TABLE ? session.indexes(table) : List.<IndexInfo>of()) {
            out.line((index.unique() ? "Unique index " : "Index ") + Escapes.quoted(index.name()) + " on "
                    + index.columns().stream().map(Escapes::quoted).collect(Collectors.joining(", ")));
        }
    }

    private static String find(List<String> tables, String written) {
        boolean quoted = written.length() > 1 && written.startsWith("\"") && written.endsWith("\"");
        String name = quoted ? written.substring(1, written.length() - 1).replace("\"\"", "\"") : written;
        return tables.contains(name)
                ? name
                : tables.stream()
                        .filter(table -> !quoted && table.equalsIgnoreCase(name))
                        .findFirst()
                        .orElseThrow(() -> new Failure("there is no table " + name + "; \\d lists them"));
    }

    private RowPrinter printer(String... names) {
        return format.printer(
                out,
                Arrays.stream(names)
                        .map(name -> new ResultColumn(name, ColumnType.TEXT, true))
                        .toList());
    }
}
