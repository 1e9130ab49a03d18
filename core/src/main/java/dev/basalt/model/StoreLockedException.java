package dev.basalt.model;

import java.nio.file.Path;

/** Another process, or another open store in this one, is writing to the directory. */
public final class StoreLockedException extends BasaltException {
    public StoreLockedException(Path directory) {
        super("the store at " + directory + " is locked by another writer: close that one, or open it read-only", null);
    }
}
