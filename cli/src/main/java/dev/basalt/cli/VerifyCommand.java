package dev.basalt.cli;

import dev.basalt.Basalt;
import dev.basalt.report.VerifyReport;
import picocli.CommandLine.Command;

@Command(
        name = "verify",
        description = "Check every checksum and ordering, and fail on damage.",
        footer = {"", "Example:", "  basalt verify db"})
final class VerifyCommand extends StoreCommand {
    @Override
    void run(Output out) {
        VerifyReport report = Basalt.verify(existingStore(directory));
        if (!report.isSound()) {
            out.linesBeforeFailure(report.problems());
            throw new Failure(
                    "the store is damaged (" + Units.count(report.problems().size(), "problem") + "); basalt repair "
                            + directory + " TARGET saves what can be read");
        }
        out.line("No damage in " + Units.count(report.files(), "file") + " (" + Units.size(report.bytes())
                + ", entries: " + Units.count(report.entries()) + ").");
    }
}
