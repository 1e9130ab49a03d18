package dev.basalt.model;

import org.jspecify.annotations.Nullable;

/** A file operation failed, or the store refuses writes because an earlier one did. */
public final class StorageException extends BasaltException {
    public StorageException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
