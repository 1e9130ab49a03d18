package dev.basalt.cli;

import picocli.CommandLine.Option;

/** One of the things that {@code basalt} does. It reports a failure by throwing. */
abstract class Subcommand {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    abstract void run(Output out);
}
