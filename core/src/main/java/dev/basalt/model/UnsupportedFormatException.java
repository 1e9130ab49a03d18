package dev.basalt.model;

import java.nio.file.Path;

/** A file is intact, but in a format version that this build does not read. */
public final class UnsupportedFormatException extends BasaltException {
    public UnsupportedFormatException(Path file, int found, int supported) {
        super(
                file + " has format version " + found + ", and this Basalt reads version " + supported
                        + ": open it with the release that wrote it or a later one",
                null);
    }
}
