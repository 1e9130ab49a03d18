package dev.basalt.cli;

import java.io.Console;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "sql",
        description = "Run SQL: the statements given, a script on standard input, or a shell.",
        footer = {
            "",
            "Queries work beside a live writer. A script stops at its first failure.",
            "",
            "Examples:",
            "  basalt sql db",
            "  basalt sql db \"SELECT origin, avg(dep_delay) FROM flights GROUP BY origin\"",
            "  basalt sql db '\\d flights'",
            "  basalt sql db --as-of before-import \"SELECT count(*) FROM flights\"",
            "  basalt sql db --format csv < report.sql"
        })
final class SqlCommand extends StoreCommand {
    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "STATEMENT",
            description = "One statement, or several with semicolons between them.")
    @Nullable
    String text;

    @Option(names = "--format", paramLabel = "table|csv|json", description = "The default is table.")
    Format format = Format.TABLE;

    @Mixin
    AsOf asOf = new AsOf();

    @Override
    void run(Output out) {
        try (SqlStore store = new SqlStore(directory, asOf.tag)) {
            Console console = text == null && out.isTerminal() ? System.console() : null;
            if (console != null && console.isTerminal()) {
                SqlShell.onSystemTerminal(store, format);
                return;
            }
            SqlRunner runner = new SqlRunner(store, out, format, false);
            if (text == null) {
                ScriptReader.read(System.in, runner::run);
            } else {
                runner.run(text, 1);
            }
            if (store.inTransaction()) {
                throw new Failure("the transaction has no COMMIT, so it was rolled back");
            }
        }
    }
}
