package dev.basalt.cli.csv;

import org.jspecify.annotations.Nullable;

/** A file that cannot be read as it stands. The message says where, why and what settles it. */
public final class CsvException extends RuntimeException {
    CsvException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
