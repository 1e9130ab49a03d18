package dev.basalt.cli;

import dev.basalt.formats.text.Escapes;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs one subcommand, and turns any failure into one message and an exit status. */
public final class Main {
    private static final int FAILED = 1;
    private static final int MISUSED = 2;
    private static final char UNDECODABLE = 0xFFFD;

    private Main() {}

    public static void main(String[] args) {
        System.exit(run(
                new Output(
                        new FileOutputStream(FileDescriptor.out),
                        new FileOutputStream(FileDescriptor.err),
                        Boolean.getBoolean("basalt.terminal"),
                        Boolean.getBoolean("basalt.progress")),
                args));
    }

    static int run(Output out, String... args) {
        try {
            execute(out, args);
            out.flush();
            return 0;
        } catch (Output.ReaderGone e) {
            return 0;
        } catch (Misuse e) {
            out.note("basalt: " + e.getMessage());
            return MISUSED;
        } catch (RuntimeException | VirtualMachineError | LinkageError e) {
            Failure.report(out, "basalt: ", e);
            return FAILED;
        }
    }

    private static void execute(Output out, String[] args) {
        for (String arg : args) {
            // The JVM has put this character in place of bytes that the locale's encoding does not allow.
            if (arg.indexOf(UNDECODABLE) >= 0) {
                throw new Failure(
                        "the argument " + Escapes.quoted(arg) + " is not valid " + System.getProperty("native.encoding")
                                + " text; run in a UTF-8 locale, such as LC_ALL=C.UTF-8, and write other bytes as \\xNN");
            }
        }
        Subcommand plain = withoutOptions(List.of(args));
        if (plain != null) {
            plain.run(out);
        } else {
            Arguments.parse(args).accept(out);
        }
    }

    /**
     * The commands that scripts call most, when there is nothing to parse. The start cache cannot hold picocli's Java 5
     * classes, and loading them takes longer than all the rest of a get.
     */
    private static @Nullable Subcommand withoutOptions(List<String> args) {
        if (args.size() < 3 || args.stream().anyMatch(arg -> arg.startsWith("-"))) {
            return null;
        } else if (args.getFirst().equals("get") && args.size() > 3) {
            GetCommand get = new GetCommand();
            get.directory = Path.of(args.get(1));
            get.tableName = args.get(2);
            get.key = args.subList(3, args.size());
            return get;
        } else if (args.getFirst().equals("sql") && args.size() == 3) {
            SqlCommand sql = new SqlCommand();
            sql.directory = Path.of(args.get(1));
            sql.text = args.get(2);
            return sql;
        } else if (args.getFirst().equals("import") && args.size() == 4) {
            ImportCommand load = new ImportCommand();
            load.directory = Path.of(args.get(1));
            load.tableName = args.get(2);
            load.file = args.get(3);
            return load;
        } else if (args.getFirst().equals("export") && args.size() == 4) {
            ExportCommand export = new ExportCommand();
            export.directory = Path.of(args.get(1));
            export.source = args.get(2);
            export.target = args.get(3);
            return export;
        }
        return null;
    }
}
