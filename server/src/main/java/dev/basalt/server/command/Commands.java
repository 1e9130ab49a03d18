package dev.basalt.server.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.basalt.server.command.Command.Kind;
import dev.basalt.server.resp.ErrorReply;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All the commands, by name. */
final class Commands {
    /** How much of an unknown command its error repeats. */
    private static final int ECHOED_BYTES = 128;

    private final Map<String, Command> byName = new LinkedHashMap<>();

    /** Defines the commands of one of Redis's groups. */
    final class Group {
        private final String title;

        private Group(String title) {
            this.title = title;
        }

        /** {@code usage} is a name, such as {@code get} or {@code client|id}, and then the parameters. */
        void add(Kind kind, String usage, String summary, Consumer<Call> action) {
            String[] parts = (usage + " ").split(" ", 2);
            Command command = new Command(parts[0], parts[1], title, kind, summary, action);
            int bar = command.name.indexOf('|');
            if (bar < 0) {
                byName.put(command.name, command);
            } else {
                requireNonNull(byName.get(command.name.substring(0, bar)))
                        .subcommands
                        .put(command.name.substring(bar + 1), command);
            }
        }

        /** A command that is nothing without a subcommand. */
        void addContainer(String name, String summary) {
            Consumer<Call> help = call -> CatalogCommands.help(call, requireNonNull(byName.get(name)));
            add(Kind.CONNECTION, name + " subcommand [argument ...]", summary, help);
            add(Kind.CONNECTION, name + "|help", "Lists the subcommands.", help);
        }
    }

    Commands() {
        StringCommands.define(new Group("string"));
        CounterCommands.define(new Group("string"));
        HashCommands.define(new Group("hash"));
        KeyCommands.define(new Group("generic"));
        ExpiryCommands.define(new Group("generic"));
        ScanCommands.define(new Group("generic"));
        Transaction.define(new Group("transactions"));
        ConnectionCommands.define(new Group("connection"));
        CatalogCommands.define(new Group("server"));
        ServerCommands.define(new Group("server"));
        TagCommands.define(new Group("server"));
        SqlCommand.define(new Group("server"));
    }

    Collection<Command> all() {
        return byName.values();
    }

    Stream<Command> withSubcommands() {
        return all().stream().flatMap(each -> Stream.concat(Stream.of(each), each.subcommands.values().stream()));
    }

    /** By the name that Redis gives it, such as {@code client|id}. */
    @Nullable
    Command named(String name) {
        return withSubcommands()
                .filter(each -> each.name.equals(name))
                .findFirst()
                .orElse(null);
    }

    /** How often each command has run, for those that have. */
    Map<String, Long> calls() {
        Map<String, Long> calls = new TreeMap<>();
        withSubcommands().forEach(each -> calls.put(each.name, each.calls.sum()));
        calls.values().removeIf(count -> count == 0);
        return calls;
    }

    /** Null if the command, or its subcommand, is unknown. */
    @Nullable
    Command find(byte[][] words) {
        Command command = byName.get(Call.keyword(words[0]));
        return command == null || words.length == 1 || command.subcommands.isEmpty()
                ? command
                : command.subcommands.get(Call.keyword(words[1]));
    }

    ErrorReply unknown(byte[][] words) {
        Command container = byName.get(Call.keyword(words[0]));
        if (container != null) {
            return new ErrorReply("ERR unknown subcommand '" + echo(words[1], ECHOED_BYTES) + "'. Try "
                    + container.name.toUpperCase(Locale.ROOT) + " HELP.");
        }
        StringBuilder arguments = new StringBuilder();
        for (int i = 1; i < words.length && arguments.length() < ECHOED_BYTES; i++) {
            String shown = echo(words[i], ECHOED_BYTES - arguments.length());
            arguments.append('\'').append(shown).append("' ");
        }
        return new ErrorReply(
                "ERR unknown command '" + echo(words[0], ECHOED_BYTES) + "', with args beginning with: " + arguments);
    }

    static String echo(byte[] word) {
        return echo(word, ECHOED_BYTES);
    }

    private static String echo(byte[] word, int maxBytes) {
        return new String(word, 0, Math.min(word.length, maxBytes), UTF_8);
    }
}
