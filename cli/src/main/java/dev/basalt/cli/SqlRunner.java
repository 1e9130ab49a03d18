package dev.basalt.cli;

import static java.util.Objects.requireNonNullElse;

import dev.basalt.query.plan.Cancellation;
import dev.basalt.sql.Result;
import dev.basalt.sql.Script;
import dev.basalt.sql.model.StatementException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Runs statements and backslash commands, and prints what they give. */
final class SqlRunner {
    private static final Map<String, String> PAST_TENSES =
            Map.of("INSERT", "Inserted", "UPSERT", "Upserted", "UPDATE", "Updated", "DELETE", "Deleted");

    private final SqlStore store;
    private final Output out;
    private final boolean interactive;
    private final SlashCommands commands;
    private volatile Cancellation running = Cancellation.withoutTimeout();
    private boolean printedRows;

    /** When it is interactive, each statement is followed by its row count and time. */
    SqlRunner(SqlStore store, Output out, Format format, boolean interactive) {
        this.store = store;
        this.out = out;
        this.interactive = interactive;
        commands = new SlashCommands(store, out, format);
    }

    /** Stops at the first failure. */
    void run(String text, int firstLine) {
        running = Cancellation.withoutTimeout();
        for (int from = 0; from < text.length(); ) {
            from = runUpToCommand(text, firstLine, from);
        }
    }

    /** A backslash command ends with its line, and needs no semicolon. Returns where the text goes on after one. */
    private int runUpToCommand(String text, int firstLine, int from) {
        for (Script.Span found : Script.spans(text.substring(from))) {
            Script.Span span = new Script.Span(from + found.start(), from + found.end());
            String statement = text.substring(span.start(), span.end());
            if (statement.startsWith("\\")) {
                String line = statement.lines().findFirst().orElseThrow();
                printing(() -> commands.run(line));
                if (line.length() < statement.length()) {
                    return span.start() + line.length();
                }
                continue;
            }
            try {
                execute(statement);
            } catch (StatementException e) {
                throw Mistake.of(e, text, firstLine, span);
            }
        }
        return text.length();
    }

    /** Any thread may call it. */
    void cancel() {
        running.cancel();
    }

    private void execute(String statement) {
        long start = System.nanoTime();
        try (Result result = store.prepare(statement).execute(List.of(), running)) {
            printing(() -> {
                String summary = result.isQuery() ? Units.count(print(result), "row") : changes(statement, result);
                if (interactive) {
                    out.line(requireNonNullElse(summary, "Done") + " in " + Units.since(start) + ".");
                } else if (!result.isQuery() && summary != null && commands.format() == Format.TABLE) {
                    out.line(summary + ".");
                }
            });
        }
    }

    private void printing(Runnable printer) {
        try {
            printer.run();
            out.flush();
        } catch (Output.ReaderGone e) {
            // The rest of the script may write, so it still runs.
        }
    }

    private static @Nullable String changes(String statement, Result result) {
        String verb = PAST_TENSES.get(statement
                .substring(0, Math.min(statement.length(), "INSERT".length()))
                .toUpperCase(Locale.ROOT));
        if (verb == null && result.updateCount() == 0) {
            return null;
        }
        return requireNonNullElse(verb, "Wrote") + " " + Units.count(result.updateCount(), "row");
    }

    private long print(Result result) {
        if (printedRows && !interactive && commands.format() == Format.TABLE) {
            out.line("");
        }
        printedRows = true;
        return commands.format().printer(out, result.columns()).print(result);
    }
}
