package dev.basalt.model;

import org.jspecify.annotations.Nullable;

/** A file cannot be read or written as asked. The message names the file, the place, and any option that would help. */
public final class FormatException extends BasaltException {
    public FormatException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
