package dev.basalt.cli;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.basalt.Basalt;
import dev.basalt.Durability;
import dev.basalt.Options;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A temporary directory, which is removed when its block or the process ends. */
final class ScratchDirectory implements AutoCloseable {
    private final Path path;
    private final Cleanup removal;

    ScratchDirectory() {
        try {
            path = Files.createTempDirectory("basalt");
        } catch (IOException e) {
            throw new Failure("cannot create a temporary directory: " + e.getMessage(), e);
        }
        removal = new Cleanup(this::remove);
    }

    Path path() {
        return path;
    }

    Basalt openStore() {
        return Basalt.open(path, Options.defaults().withDurability(Durability.BUFFERED));
    }

    private void remove() {
        try {
            MoreFiles.deleteRecursively(path, RecursiveDeleteOption.ALLOW_INSECURE);
        } catch (IOException e) {
            throw new Failure("cannot remove " + path, e);
        }
    }

    @Override
    public void close() {
        removal.close();
    }
}
