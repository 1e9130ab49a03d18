package dev.basalt.cli;

import dev.basalt.Basalt;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "delete",
        description = "Delete the value or row that has a key.",
        footer = {"", "Example:", "  basalt delete db flights 2013-01-01T10:00:00Z UA 1545"})
final class DeleteCommand extends TableCommand {
    @Parameters(index = "2..*", arity = "1..*", paramLabel = "KEY", description = "One value for each key column.")
    List<String> key = new ArrayList<>();

    @Override
    void run(Output out) {
        try (Basalt db = openToChange()) {
            AnyTable table = AnyTable.open(db, tableName);
            table.require(key);
            table.delete(table.wholeKey(key));
        }
    }
}
