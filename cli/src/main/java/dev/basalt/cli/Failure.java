package dev.basalt.cli;

import com.google.common.base.Throwables;
import dev.basalt.model.BasaltException;
import dev.basalt.model.StorageException;
import dev.basalt.model.StoreLockedException;
import dev.basalt.sql.model.StatementException;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NotDirectoryException;

/** A command that cannot do what was asked. The message is all that the user sees. */
final class Failure extends RuntimeException {
    Failure(String message) {
        super(message);
    }

    Failure(String message, Throwable cause) {
        super(message, cause);
    }

    static void report(Output out, String prefix, Throwable failure) {
        out.note(prefix + describe(failure));
        if (failure instanceof Mistake mistake) {
            mistake.excerpt().forEach(out::note);
        }
    }

    static String describe(Throwable failure) {
        return switch (failure) {
            case StoreLockedException _ ->
                failure.getMessage()
                        + ". If basalt serve has it, send the server SQL, TAG, BASALT FLUSH, BASALT COMPACT or"
                        + " BASALT COOL, for example with redis-cli";
            case StorageException e
            when e.getCause() instanceof NotDirectoryException ->
                e.getMessage() + "; a store is a directory, so check the path and the order of the arguments";
            case BasaltException e
            when e.getCause() instanceof AccessDeniedException ->
                e.getMessage() + "; run as a user who has that permission, or choose another path";
            case Failure e
            when Throwables.getCausalChain(e).stream().anyMatch(BindException.class::isInstance) ->
                e.getMessage() + "; stop the program that has the port, or choose another, as with --port";
            case Failure _, Mistake _, StatementException _, BasaltException _, IllegalArgumentException _ ->
                String.valueOf(failure.getMessage());
            case UncheckedIOException io -> String.valueOf(io.getCause());
            case OutOfMemoryError _ -> "out of memory; allow more, for example with BASALT_JAVA_OPTS=-Xmx8g";
            default -> "internal error: " + failure;
        };
    }
}
