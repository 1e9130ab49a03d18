package dev.basalt.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.basalt.cli.text.Escapes;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;

/** Parses the command line, runs one subcommand, and turns any failure into one message and an exit status. */
@Command(
        name = "basalt",
        description = "An LSM key-value store in which hot rows cool into columns.",
        mixinStandardHelpOptions = true,
        synopsisSubcommandLabel = "COMMAND",
        footer = {"", "basalt COMMAND --help describes a command.", "", "Example:", "  basalt demo"})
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
                        Boolean.getBoolean("basalt.terminal")),
                args));
    }

    static int run(Output out, String... args) {
        try {
            execute(out, args);
            out.flush();
            return 0;
        } catch (Output.ReaderGone e) {
            return 0;
        } catch (ParameterException e) {
            out.note("basalt: " + e.getMessage() + " (see "
                    + e.getCommandLine().getCommandSpec().qualifiedName() + " --help)");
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
        CommandLine parser = parser(args.length == 0 ? "" : args[0]);
        ParseResult parsed = parser.parseArgs(args);
        ParseResult chosen = parsed.hasSubcommand() ? parsed.subcommand() : parsed;
        if (parsed.isVersionHelpRequested()) {
            out.line(
                    "basalt " + requireNonNullElse(Main.class.getPackage().getImplementationVersion(), "(unpackaged)"));
        } else if (!parsed.isUsageHelpRequested()
                && !chosen.isUsageHelpRequested()
                && chosen.commandSpec().userObject() instanceof Subcommand command) {
            command.run(out);
        } else {
            chosen.commandSpec()
                    .commandLine()
                    .getUsageMessage(CommandLine.Help.Ansi.OFF)
                    .lines()
                    .forEach(out::line);
        }
    }

    private static CommandLine parser(String firstArgument) {
        List<Subcommand> all = List.of(
                new DemoCommand(),
                new PutCommand(),
                new GetCommand(),
                new DeleteCommand(),
                new ScanCommand(),
                new SqlCommand(),
                new ImportCommand(),
                new CompactCommand(),
                new CoolCommand(),
                new InspectCommand(),
                new VerifyCommand(),
                new RepairCommand());
        // Reading a command's options takes time, so the others are left out once the first argument has named one.
        List<Subcommand> named = all.stream()
                .filter(command -> requireNonNull(command.getClass().getAnnotation(Command.class))
                        .name()
                        .equals(firstArgument))
                .toList();
        CommandLine parser = new CommandLine(new Main());
        (named.isEmpty() ? all : named).forEach(parser::addSubcommand);
        return parser.setExpandAtFiles(false)
                .setPosixClusteredShortOptionsAllowed(false)
                .setCaseInsensitiveEnumValuesAllowed(true);
    }
}
