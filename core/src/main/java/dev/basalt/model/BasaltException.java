package dev.basalt.model;

import org.jspecify.annotations.Nullable;

/** The root of every error that Basalt reports. Messages are written to be shown to a user as they are. */
public abstract class BasaltException extends RuntimeException {
    BasaltException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
