package dev.basalt.cli;

import dev.basalt.Basalt;
import dev.basalt.Options;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Parameters;

/** A command whose first argument is a store's directory. */
@SuppressWarnings("NullAway.Init") // picocli fills in the arguments.
abstract class StoreCommand extends Subcommand {
    @Parameters(index = "0", paramLabel = "DIR", description = "The store's directory.")
    Path directory;

    final Basalt openToRead() {
        return openToRead(directory);
    }

    /** Takes no lock and changes no file, so it works beside a live writer. */
    static Basalt openToRead(Path directory) {
        return openToRead(directory, null);
    }

    /** Likewise, as of a tag if there is one. */
    static Basalt openToRead(Path directory, @Nullable String tag) {
        return Basalt.open(
                existingStore(directory), Options.defaults().withReadOnly(true).withAsOf(tag));
    }

    final Basalt openToChange() {
        return openToChange(directory);
    }

    static Basalt openToChange(Path directory) {
        return Basalt.open(existingStore(directory));
    }

    static Path existingStore(Path directory) {
        if (!Basalt.exists(directory)) {
            throw new Failure("there is no store in " + directory
                    + "; check the path, or make one with import, put or CREATE TABLE");
        }
        return directory;
    }
}
