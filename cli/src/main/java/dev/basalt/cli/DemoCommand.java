package dev.basalt.cli;

import dev.basalt.Basalt;
import picocli.CommandLine.Command;

@Command(
        name = "demo",
        description = "Follow a month of real flights from the log into columns.",
        footer = {"", "It works in a temporary directory, which it removes.", "", "Example:", "  basalt demo"})
final class DemoCommand extends Subcommand {
    @Override
    void run(Output out) {
        try (ScratchDirectory scratch = new ScratchDirectory();
                Basalt db = scratch.openStore()) {
            new Demo(out, db).run();
        }
    }
}
