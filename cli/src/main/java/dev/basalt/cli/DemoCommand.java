package dev.basalt.cli;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.basalt.Basalt;
import dev.basalt.Durability;
import dev.basalt.Options;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.CommandLine.Command;

@Command(
        name = "demo",
        description = "Follow a month of real flights from the log into columns.",
        footer = {"", "It works in a temporary directory, which it removes.", "", "Example:", "  basalt demo"})
final class DemoCommand extends Subcommand {
    @Override
    void run(Output out) {
        try {
            Path directory = Files.createTempDirectory("basalt-demo");
            try (Cleanup _ = new Cleanup(() -> remove(directory));
                    Basalt db = Basalt.open(directory, Options.defaults().withDurability(Durability.BUFFERED))) {
                new Demo(out, db).run();
            }
        } catch (IOException e) {
            throw new Failure("cannot create a temporary directory: " + e.getMessage(), e);
        }
    }

    private static void remove(Path directory) {
        try {
            MoreFiles.deleteRecursively(directory, RecursiveDeleteOption.ALLOW_INSECURE);
        } catch (IOException e) {
            throw new Failure("cannot remove " + directory, e);
        }
    }
}
