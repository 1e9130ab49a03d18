package dev.basalt.cli;

import dev.basalt.Basalt;
import dev.basalt.report.RepairReport;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "repair",
        description = "Copy what can be read of a damaged store into a new one.",
        footer = {
            "",
            "The original is only read. If anything was lost, repair lists it and exits with 1.",
            "",
            "Example:",
            "  basalt repair db db-repaired"
        })
@SuppressWarnings("NullAway.Init") // picocli fills in the arguments.
final class RepairCommand extends StoreCommand {
    @Parameters(index = "1", paramLabel = "TARGET", description = "A new or empty directory.")
    Path target;

    @Override
    void run(Output out) {
        // A store that has lost its manifest no longer counts as one, but can be repaired.
        RepairReport report =
                Basalt.repair(Files.isDirectory(directory) ? directory : existingStore(directory), target);
        List<String> lines = new ArrayList<>();
        report.rowsByTable()
                .forEach((table, rows) -> lines.add("Saved " + Units.count(rows, "row") + " of table " + table + "."));
        report.losses().forEach(loss -> lines.add("Lost: " + loss.description()));
        if (!report.losses().isEmpty()) {
            out.linesBeforeFailure(lines);
            throw new Failure("not everything could be saved; the rest is in " + target);
        }
        lines.forEach(out::line);
        out.line("Nothing was lost. The new store is in " + target + ".");
    }
}
