package dev.basalt.cli;

import dev.basalt.Basalt;
import picocli.CommandLine.Command;

@Command(
        name = "cool",
        description = "Rewrite every table as column stripes, hot ranges too.",
        footer = {"", "Example:", "  basalt cool db"})
final class CoolCommand extends RewriteCommand {
    @Override
    void rewrite(Basalt db) {
        db.cool();
    }
}
