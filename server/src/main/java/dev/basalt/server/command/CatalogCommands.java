package dev.basalt.server.command;

import static dev.basalt.server.command.Command.Kind.CONNECTION;
import static java.util.Objects.requireNonNull;

import dev.basalt.server.resp.Reply;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** {@code COMMAND}: the commands describe themselves, in the shapes that clients parse. */
final class CatalogCommands {
    private CatalogCommands() {}

    static void define(Commands.Group group) {
        group.add(CONNECTION, "command [subcommand]", "Describes the commands.", CatalogCommands::info);
        group.add(
                CONNECTION, "command|info [name ...]", "Gives commands' arity, flags and keys.", CatalogCommands::info);
        group.add(
                CONNECTION,
                "command|docs [name ...]",
                "Gives commands' summaries and arguments.",
                call -> docs(
                        call.reply,
                        named(call).stream().filter(Objects::nonNull).distinct().toList()));
        group.add(
                CONNECTION,
                "command|count",
                "Counts the commands.",
                call -> call.reply.integer(commands(call).all().size()));
        group.add(CONNECTION, "command|list", "Names the commands.", call -> {
            List<Command> all = commands(call).withSubcommands().toList();
            call.reply.array(all.size());
            all.forEach(command -> call.reply.text(command.name));
        });
        group.add(
                CONNECTION,
                "command|help",
                "Lists the subcommands.",
                call -> help(call, requireNonNull(commands(call).named("command"))));
    }

    private static Commands commands(Call call) {
        return call.client.instance.commands;
    }

    /** Null for each unknown name, or all the commands if none is named. */
    private static List<@Nullable Command> named(Call call) {
        List<@Nullable Command> named = new ArrayList<>();
        if (call.size() <= 2) {
            named.addAll(commands(call).all());
        }
        for (int i = 2; i < call.size(); i++) {
            named.add(commands(call).named(call.keyword(i)));
        }
        return named;
    }

    static void help(Call call, Command container) {
        call.reply.array(2L * container.subcommands.size());
        for (Command command : container.subcommands.values()) {
            String name = command.name.replace('|', ' ').toUpperCase(Locale.ROOT);
            call.reply.status((name + " " + String.join(" ", command.parameters)).strip());
            call.reply.status("    " + command.summary);
        }
    }

    private static void info(Call call) {
        List<@Nullable Command> commands = named(call);
        call.reply.array(commands.size());
        for (Command command : commands) {
            if (command == null) {
                call.reply.nil();
            } else {
                info(call.reply, command);
            }
        }
    }

    private static void info(Reply reply, Command command) {
        reply.array(10);
        reply.text(command.name);
        reply.integer(command.arity);
        reply.set(1);
        reply.status(
                switch (command.kind) {
                    case GREETING -> "no_auth";
                    case CONNECTION -> "fast";
                    case READ, SCAN, PAST -> "readonly";
                    case WRITE, SQL -> "write";
                    case UPKEEP -> "admin";
                });
        command.keyPlaces().forEach(reply::integer);
        // Categories of access control, tips and key specifications.
        reply.set(0);
        reply.set(0);
        reply.set(0);
        reply.array(command.subcommands.size());
        command.subcommands.values().forEach(subcommand -> info(reply, subcommand));
    }

    private static void docs(Reply reply, Collection<Command> commands) {
        reply.map(commands.size());
        for (Command command : commands) {
            reply.text(command.name);
            reply.map(4);
            reply.texts("summary", command.summary, "since", "1.0.0", "group", command.group);
            if (command.subcommands.isEmpty()) {
                reply.text("arguments");
                reply.array(command.parameters.size());
                command.parameters.forEach(parameter -> argument(reply, parameter));
            } else {
                reply.text("subcommands");
                docs(reply, command.subcommands.values());
            }
        }
    }

    private static void argument(Reply reply, String parameter) {
        boolean optional = parameter.startsWith("[");
        reply.map(3);
        reply.texts("name", optional ? parameter.substring(1, parameter.length() - 1) : parameter);
        reply.texts("type", "string", "flags");
        reply.set(optional ? 1 : 0);
        if (optional) {
            reply.status("optional");
        }
    }
}
