package dev.basalt.cli;

import dev.basalt.Basalt;
import dev.basalt.report.BackupReport;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "backup",
        description = {
            "Make a verified copy of a store, which may be in use, with its tags.",
            "Repeated into the same TARGET, it copies only the new files. The copy is itself a store."
        },
        footer = {"", "Example:", "  basalt backup db /mnt/backups/db"})
@SuppressWarnings("NullAway.Init") // picocli fills in the arguments.
final class BackupCommand extends StoreCommand {
    @Parameters(
            index = "1",
            paramLabel = "TARGET",
            description = "A new or empty directory, or an earlier backup of this store.")
    Path target;

    @Override
    void run(Output out) {
        try (Basalt db = openToRead(directory)) {
            BackupReport report = db.backup(target);
            out.line("Backed up to " + target + ": " + Units.count(report.files(), "file") + " ("
                    + Units.size(report.bytes()) + "), all verified; copied " + Units.count(report.copiedFiles())
                    + " (" + Units.size(report.copiedBytes()) + ").");
        }
    }
}
