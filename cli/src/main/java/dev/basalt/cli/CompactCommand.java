package dev.basalt.cli;

import dev.basalt.Basalt;
import picocli.CommandLine.Command;

@Command(
        name = "compact",
        description = "Merge each table into one run, and free what was deleted.",
        footer = {"", "Example:", "  basalt compact db"})
final class CompactCommand extends RewriteCommand {
    @Override
    void rewrite(Basalt db) {
        db.compact();
    }
}
