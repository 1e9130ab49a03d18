package dev.basalt.cli;

import dev.basalt.formats.text.Escapes;
import java.text.MessageFormat;
import java.util.ResourceBundle;
import org.jspecify.annotations.Nullable;

/** Shows the engine's warnings as single lines on standard error, with no stack trace. */
public final class PlainLoggers extends System.LoggerFinder {
    public PlainLoggers() {}

    @Override
    public System.Logger getLogger(String name, Module module) {
        return new PlainLogger(name);
    }

    private record PlainLogger(String name) implements System.Logger {
        @Override
        public String getName() {
            return name;
        }

        @Override
        public boolean isLoggable(Level level) {
            return level.getSeverity() >= Level.WARNING.getSeverity();
        }

        @Override
        public void log(Level level, @Nullable ResourceBundle bundle, String message, @Nullable Throwable cause) {
            if (isLoggable(level)) {
                System.err.println(
                        Escapes.visible("basalt: " + message + (cause == null ? "" : ": " + Failure.describe(cause))));
            }
        }

        @Override
        public void log(Level level, @Nullable ResourceBundle bundle, String format, Object @Nullable ... values) {
            if (isLoggable(level)) {
                log(level, bundle, values == null ? format : MessageFormat.format(format, values), (Throwable) null);
            }
        }
    }
}
