package dev.basalt.cli;

import picocli.AutoComplete;
import picocli.CommandLine.Command;

@Command(
        name = "completion",
        description = "Print a script that lets Tab complete commands in bash and zsh.",
        footer = {"", "Example, for ~/.bashrc or ~/.zshrc:", "  source <(basalt completion)"})
final class CompletionCommand extends Subcommand {
    @Override
    void run(Output out) {
        out.verbatim(AutoComplete.bash("basalt", Arguments.parser("")));
    }
}
