package dev.basalt.cli;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.function.Consumer;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;

/** Reads a command line. */
@Command(
        name = "basalt",
        description = "An LSM key-value store in which hot rows cool into columns.",
        mixinStandardHelpOptions = true,
        synopsisSubcommandLabel = "COMMAND",
        footer = {"", "basalt COMMAND --help describes a command.", "", "Example:", "  basalt demo"})
final class Arguments {
    private static final List<Class<? extends Subcommand>> COMMANDS = List.of(
            DemoCommand.class,
            PutCommand.class,
            GetCommand.class,
            DeleteCommand.class,
            ScanCommand.class,
            SqlCommand.class,
            ImportCommand.class,
            ExportCommand.class,
            IngestCommand.class,
            ServeCommand.class,
            TagCommand.class,
            BackupCommand.class,
            CompactCommand.class,
            CoolCommand.class,
            InspectCommand.class,
            VerifyCommand.class,
            RepairCommand.class,
            CompletionCommand.class);

    private Arguments() {}

    /** What the arguments ask for. */
    static Consumer<Output> parse(String[] args) {
        if (args.length > 0 && args[0].equals("help")) {
            return parse(args.length == 1 ? new String[0] : new String[] {args[1], "--help"});
        }
        ParseResult parsed;
        try {
            parsed = parser(args.length == 0 ? "" : args[0]).parseArgs(args);
        } catch (ParameterException e) {
            throw new Misuse(e);
        }
        ParseResult chosen = parsed.hasSubcommand() ? parsed.subcommand() : parsed;
        if (parsed.isVersionHelpRequested()) {
            return out -> out.line(
                    "basalt " + requireNonNullElse(Main.class.getPackage().getImplementationVersion(), "(unpackaged)"));
        } else if (!parsed.isUsageHelpRequested()
                && !chosen.isUsageHelpRequested()
                && chosen.commandSpec().userObject() instanceof Subcommand command) {
            return command::run;
        }
        String usage = chosen.commandSpec().commandLine().getUsageMessage(CommandLine.Help.Ansi.OFF);
        return out -> usage.lines().forEach(out::line);
    }

    static CommandLine parser(String firstArgument) {
        // Reading a command's options takes time, so the others are left out once the first argument has named one.
        List<Class<? extends Subcommand>> named = COMMANDS.stream()
                .filter(command -> command.getSimpleName().equalsIgnoreCase(firstArgument + "Command"))
                .toList();
        CommandLine parser = new CommandLine(new Arguments());
        (named.isEmpty() ? COMMANDS : named).forEach(parser::addSubcommand);
        return parser.setExpandAtFiles(false)
                .setPosixClusteredShortOptionsAllowed(false)
                .setCaseInsensitiveEnumValuesAllowed(true);
    }
}
