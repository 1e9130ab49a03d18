package dev.basalt.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.basalt.sql.Script;
import dev.basalt.sql.Session;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jline.reader.EOFError;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.ParsedLine;
import org.jline.reader.UserInterruptException;
import org.jline.reader.impl.DefaultParser;
import org.jline.reader.impl.completer.StringsCompleter;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import org.jspecify.annotations.Nullable;

/** Reads statements from a terminal until the user leaves. Between them it holds no lock, unless a transaction is open. */
final class SqlShell {
    private static final Pattern LEAVE = Pattern.compile("(?i)\\s*(\\\\q|quit|exit)\\s*;?\\s*");
    private static final Pattern HELP = Pattern.compile("(?i)\\s*help\\s*;?\\s*");

    private final SqlStore store;
    private final Output out;
    private final SqlRunner runner;
    private final LineReader reader;

    SqlShell(SqlStore store, Format format, Terminal terminal, Path history) {
        this.store = store;
        out = new Output(terminal.output(), terminal.output(), true);
        runner = new SqlRunner(store, out, format, true);
        reader = LineReaderBuilder.builder()
                .terminal(terminal)
                .appName("basalt")
                .parser(new StatementParser())
                .completer(new StringsCompleter(this::names))
                .variable(LineReader.SECONDARY_PROMPT_PATTERN, "%P > ")
                .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
                .option(LineReader.Option.CASE_INSENSITIVE, true)
                .option(LineReader.Option.INSERT_TAB, true)
                .build();
        keepHistory(history);
        terminal.handle(Terminal.Signal.INT, _ -> runner.cancel());
    }

    static void onSystemTerminal(SqlStore store, Format format) {
        String state = System.getenv("XDG_STATE_HOME");
        Path states = state == null || state.isEmpty()
                ? Path.of(requireNonNullElse(System.getenv("HOME"), System.getProperty("user.home")), ".local", "state")
                : Path.of(state);
        try (Terminal terminal = TerminalBuilder.builder()
                .system(true)
                .dumb(true)
                .encoding(UTF_8)
                .build()) {
            new SqlShell(store, format, terminal, states.resolve("basalt").resolve("sql-history")).run();
        } catch (IOException e) {
            throw new Failure("cannot use the terminal: " + e.getMessage(), e);
        }
    }

    /** Statements hold users' data. JLine replaces the file as it trims it, so the directory is what keeps it private. */
    private void keepHistory(Path file) {
        try {
            Path directory = Files.createDirectories(requireNonNull(file.getParent()));
            Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString("rwx------"));
            Files.write(file, new byte[0], StandardOpenOption.CREATE, StandardOpenOption.APPEND);
            Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
            reader.setVariable(LineReader.HISTORY_FILE, file);
        } catch (IOException e) {
            out.note("History will not be kept, as " + file + " cannot be written.");
        }
    }

    void run() {
        out.line("A statement ends with a semicolon. \\d lists the tables, \\? helps, and \\q leaves.");
        if (!store.exists()) {
            out.line("There is no store in " + store.directory() + " yet. CREATE TABLE will make one.");
        }
        for (String text = read(); text != null && !LEAVE.matcher(text).matches(); text = read()) {
            String entered = HELP.matcher(text).matches() ? "\\?" : text;
            reporting(() -> {
                store.catchUp();
                runner.run(entered, 1);
            });
            reporting(store::stopWriting);
        }
        if (store.inTransaction()) {
            out.note("The open transaction was rolled back.");
        }
    }

    private void reporting(Runnable work) {
        try {
            work.run();
        } catch (RuntimeException | VirtualMachineError e) {
            out.flush();
            Failure.report(out, "error: ", e);
        }
    }

    /** Null at the end of input. */
    private @Nullable String read() {
        out.flush();
        try {
            return reader.readLine(store.inTransaction() ? "basalt*> " : "basalt> ");
        } catch (UserInterruptException dropped) {
            return "";
        } catch (EndOfFileException e) {
            return null;
        }
    }

    /** Those that can be typed without quotes. */
    private Set<String> names() {
        Set<String> names = new TreeSet<>();
        if (store.exists()) {
            Session session = store.toRead();
            for (String table : session.tables()) {
                names.add(table);
                session.schema(table).columns().forEach(column -> names.add(column.name()));
            }
        }
        names.removeIf(name -> !name.matches("[\\p{L}_][\\p{L}\\d_]*"));
        return names;
    }

    /** Asks for more lines until a statement is whole, and finds the name that is being completed. */
    private static final class StatementParser extends DefaultParser {
        StatementParser() {
            setEscapeChars(null);
            setQuoteChars(new char[0]);
        }

        @Override
        public boolean isDelimiterChar(CharSequence text, int at) {
            return !Character.isLetterOrDigit(text.charAt(at)) && text.charAt(at) != '_';
        }

        @Override
        public ParsedLine parse(String text, int cursor, ParseContext context) {
            boolean whole = text.stripLeading().startsWith("\\")
                    || LEAVE.matcher(text).matches()
                    || HELP.matcher(text).matches()
                    || Script.isComplete(text);
            if (context == ParseContext.ACCEPT_LINE && !whole) {
                throw new EOFError(-1, -1, "the statement goes on");
            }
            return super.parse(text, cursor, context);
        }
    }
}
