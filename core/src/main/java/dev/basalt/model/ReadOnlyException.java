package dev.basalt.model;

import java.nio.file.Path;

/** A change was asked of a store that was opened read-only. */
public final class ReadOnlyException extends BasaltException {
    public ReadOnlyException(Path directory) {
        super("the store at " + directory + " is open read-only", null);
    }
}
