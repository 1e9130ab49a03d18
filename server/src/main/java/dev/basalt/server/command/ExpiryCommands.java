package dev.basalt.server.command;

import static dev.basalt.core.Mutation.NEVER;
import static dev.basalt.server.command.Command.Kind.READ;
import static dev.basalt.server.command.Command.Kind.WRITE;

import dev.basalt.server.keyspace.Value;
import dev.basalt.server.resp.ErrorReply;
import java.util.HashSet;
import java.util.Set;

/** Setting and reading when keys expire. */
final class ExpiryCommands {
    private static final Set<String> CONDITIONS = Set.of("nx", "xx", "gt", "lt");

    private ExpiryCommands() {}

    static void define(Commands.Group group) {
        define(group, Expiry.EX, "expire", "ttl", "seconds", "seconds from now");
        define(group, Expiry.PX, "pexpire", "pttl", "milliseconds", "milliseconds from now");
        define(group, Expiry.EXAT, "expireat", "expiretime", "unix-seconds", "seconds since 1970");
        define(group, Expiry.PXAT, "pexpireat", "pexpiretime", "unix-milliseconds", "milliseconds since 1970");
        group.add(WRITE, "persist key", "Removes a key's expiry.", ExpiryCommands::persist);
    }

    private static void define(
            Commands.Group group, Expiry form, String setter, String getter, String parameter, String meaning) {
        group.add(
                WRITE,
                setter + " key " + parameter + " [NX|XX|GT|LT]",
                "Sets a key's expiry, in " + meaning + ".",
                call -> expire(call, form));
        group.add(READ, getter + " key", "Gives a key's expiry, in " + meaning + ".", call -> ttl(call, form));
    }

    private static void expire(Call call, Expiry form) {
        Set<String> conditions = conditions(call);
        long expiresAt = form.read(call, 2);
        Value value = call.keys.find(call.key());
        if (value == null || !conditions.stream().allMatch(each -> holds(each, value.expiresAt(), expiresAt))) {
            call.reply.flag(false);
            return;
        }
        call.keys.expire(call.key(), value, expiresAt);
        call.reply.flag(true);
    }

    private static Set<String> conditions(Call call) {
        Set<String> conditions = new HashSet<>();
        for (int i = 3; i < call.size(); i++) {
            if (!CONDITIONS.contains(call.keyword(i))) {
                throw new ErrorReply("ERR Unsupported option " + Commands.echo(call.word(i)));
            }
            conditions.add(call.keyword(i));
        }
        if (conditions.contains("nx") && conditions.size() > 1) {
            throw new ErrorReply("ERR NX and XX, GT or LT options at the same time are not compatible");
        } else if (conditions.contains("gt") && conditions.contains("lt")) {
            throw new ErrorReply("ERR GT and LT options at the same time are not compatible");
        }
        return conditions;
    }

    private static boolean holds(String condition, long current, long wanted) {
        return switch (condition) {
            case "nx" -> current == NEVER;
            case "xx" -> current != NEVER;
            case "gt" -> wanted > current;
            default -> wanted < current;
        };
    }

    private static void ttl(Call call, Expiry form) {
        Value value = call.keys.find(call.key());
        call.reply.integer(
                value == null
                        ? -2
                        : value.expiresAt() == NEVER ? -1 : form.express(value.expiresAt(), call.keys.now()));
    }

    private static void persist(Call call) {
        Value value = call.keys.find(call.key());
        if (value == null || value.expiresAt() == NEVER) {
            call.reply.flag(false);
            return;
        }
        call.keys.expire(call.key(), value, NEVER);
        call.reply.flag(true);
    }
}
