package dev.basalt.server.command;

import static dev.basalt.core.Mutation.NEVER;
import static dev.basalt.server.command.Command.Kind.READ;
import static dev.basalt.server.command.Command.Kind.WRITE;

import dev.basalt.model.Limits;
import dev.basalt.server.keyspace.Value;
import dev.basalt.server.keyspace.Value.Text;
import dev.basalt.server.resp.ErrorReply;
import java.util.Arrays;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Getting and setting strings, whole and in part. */
final class StringCommands {
    private static final String EXPIRIES = "EX seconds|PX milliseconds|EXAT unix-seconds|PXAT unix-milliseconds";
    private static final Set<String> SET_OPTIONS = Set.of("nx", "xx", "ifeq", "ifne", "get", "keepttl");
    private static final Text ABSENT = new Text(new byte[0], NEVER);

    private StringCommands() {}

    static void define(Commands.Group group) {
        group.add(READ, "get key", "Gives a string.", call -> reply(call, call.keys.text(call.key())));
        group.add(READ, "mget key [key ...]", "Gives several strings, as of one moment.", StringCommands::mget);
        group.add(
                READ,
                "strlen key",
                "Gives a string's length.",
                call -> call.reply.integer(orEmpty(call).bytes().length));
        group.add(READ, "getrange key start end", "Gives part of a string.", StringCommands::getRange);
        group.add(READ, "substr key start end", "Gives part of a string.", StringCommands::getRange);
        group.add(WRITE, "getdel key", "Gives a string and deletes it.", StringCommands::getDel);
        group.add(
                WRITE,
                "getex key [" + EXPIRIES + "|PERSIST]",
                "Gives a string and sets its expiry.",
                StringCommands::getEx);
        group.add(WRITE, "getset key value", "Sets a string and gives the old one.", StringCommands::getSet);
        group.add(
                WRITE,
                "set key value [NX|XX|IFEQ old|IFNE old] [GET] [" + EXPIRIES + "|KEEPTTL]",
                "Sets a string, whatever the key held.",
                StringCommands::set);
        group.add(WRITE, "setnx key value", "Sets a string if the key is absent.", StringCommands::setAllIfAbsent);
        group.add(WRITE, "setex key seconds value", "Sets a string that expires.", call -> setEx(call, Expiry.EX));
        group.add(
                WRITE, "psetex key milliseconds value", "Sets a string that expires.", call -> setEx(call, Expiry.PX));
        group.add(WRITE, "mset key value [key value ...]", "Sets several strings at once.", call -> {
            setAll(call);
            call.reply.ok();
        });
        group.add(
                WRITE,
                "msetnx key value [key value ...]",
                "Sets several strings if all the keys are absent.",
                StringCommands::setAllIfAbsent);
        group.add(WRITE, "append key value", "Adds to the end of a string.", StringCommands::append);
        group.add(WRITE, "setrange key offset value", "Overwrites part of a string.", StringCommands::setRange);
    }

    private static void reply(Call call, @Nullable Value value) {
        call.reply.bulk(value instanceof Text text ? text.bytes() : null);
    }

    private static Text orEmpty(Call call) {
        Text text = call.keys.text(call.key());
        return text == null ? ABSENT : text;
    }

    private static void mget(Call call) {
        call.reply.array(call.size() - 1);
        for (int i = 1; i < call.size(); i++) {
            call.willReadMore();
            reply(call, call.keys.find(call.word(i)));
        }
    }

    private static void getRange(Call call) {
        long start = call.integer(2);
        long end = call.integer(3);
        byte[] bytes = orEmpty(call).bytes();
        long first = start < 0 ? Math.max(0, bytes.length + start) : start;
        long last = Math.min(end < 0 ? Math.max(0, bytes.length + end) : end, bytes.length - 1);
        boolean empty = first > last || (start < 0 && start > end);
        call.reply.bulk(empty ? ABSENT.bytes() : Arrays.copyOfRange(bytes, (int) first, (int) last + 1));
    }

    private static void getDel(Call call) {
        reply(call, call.keys.text(call.key()));
        call.keys.delete(call.key());
    }

    private static void getEx(Call call) {
        SetOptions options = new SetOptions(call, 2, Set.of("persist"));
        Text text = call.keys.text(call.key());
        reply(call, text);
        if (text != null && !options.lifetime.isEmpty()) {
            long expiresAt = options.expiresAt(call, NEVER);
            if (expiresAt != NEVER || text.expiresAt() != NEVER) {
                call.keys.expire(call.key(), text, expiresAt);
            }
        }
    }

    private static void getSet(Call call) {
        reply(call, call.keys.text(call.key()));
        call.keys.put(call.key(), call.word(2), NEVER);
    }

    private static void set(Call call) {
        SetOptions options = new SetOptions(call, 3, SET_OPTIONS);
        long expiresAt = options.expiresAt(call, NEVER);
        boolean keepsExpiry = options.lifetime.equals("keepttl");
        Value old = options.get || options.comparand != null
                ? call.keys.text(call.key())
                : keepsExpiry || !options.condition.isEmpty() ? call.keys.find(call.key()) : null;
        boolean equal = old instanceof Text text && Arrays.equals(text.bytes(), options.comparand);
        boolean holds = switch (options.condition) {
            case "nx" -> old == null;
            case "xx" -> old != null;
            case "ifeq" -> equal;
            case "ifne" -> !equal;
            default -> true;
        };
        if (holds) {
            call.keys.put(call.key(), call.word(2), keepsExpiry && old != null ? old.expiresAt() : expiresAt);
        }
        if (options.get) {
            reply(call, old);
        } else if (holds) {
            call.reply.ok();
        } else {
            call.reply.nil();
        }
    }

    private static void setEx(Call call, Expiry form) {
        call.keys.put(call.key(), call.word(3), form.readPositive(call, 2));
        call.reply.ok();
    }

    private static void setAll(Call call) {
        call.checkPairsFrom(1);
        for (int i = 1; i < call.size(); i += 2) {
            call.keys.put(call.word(i), call.word(i + 1), NEVER);
        }
    }

    private static void setAllIfAbsent(Call call) {
        call.checkPairsFrom(1);
        boolean absent = true;
        for (int i = 1; i < call.size() && absent; i += 2) {
            absent = call.keys.find(call.word(i)) == null;
        }
        if (absent) {
            setAll(call);
        }
        call.reply.flag(absent);
    }

    private static void append(Call call) {
        Text old = orEmpty(call);
        overwrite(call, old, old.bytes().length, call.word(2));
    }

    private static void setRange(Call call) {
        long offset = call.integer(2);
        if (offset < 0) {
            throw new ErrorReply("ERR offset is out of range");
        }
        Text old = orEmpty(call);
        if (call.word(3).length == 0) {
            call.reply.integer(old.bytes().length);
        } else {
            overwrite(call, old, offset, call.word(3));
        }
    }

    private static void overwrite(Call call, Text old, long offset, byte[] part) {
        if (offset > Limits.VALUE_BYTES - part.length) {
            throw new ErrorReply("ERR string exceeds maximum allowed size (proto-max-bulk-len)");
        }
        byte[] bytes = Arrays.copyOf(old.bytes(), Math.max(old.bytes().length, (int) offset + part.length));
        System.arraycopy(part, 0, bytes, (int) offset, part.length);
        call.keys.put(call.key(), bytes, old.expiresAt());
        call.reply.integer(bytes.length);
    }
}
