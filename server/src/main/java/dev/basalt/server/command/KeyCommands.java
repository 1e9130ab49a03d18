package dev.basalt.server.command;

import static dev.basalt.server.command.Command.Kind.READ;
import static dev.basalt.server.command.Command.Kind.WRITE;

import dev.basalt.server.keyspace.Keyspace;
import dev.basalt.server.keyspace.Value;
import dev.basalt.server.resp.ErrorReply;
import java.util.Arrays;
import java.util.Set;

/** What works on a key of either type. */
final class KeyCommands {
    private KeyCommands() {}

    static void define(Commands.Group group) {
        group.add(READ, "exists key [key ...]", "Counts the keys that exist.", KeyCommands::exists);
        group.add(READ, "type key", "Gives a key's type.", call -> {
            Value value = call.keys.find(call.key());
            call.reply.status(value == null ? "none" : value.type());
        });
        group.add(WRITE, "del key [key ...]", "Deletes keys.", KeyCommands::delete);
        group.add(WRITE, "unlink key [key ...]", "Deletes keys.", KeyCommands::delete);
        group.add(WRITE, "rename key newkey", "Renames a key.", call -> {
            rename(call, true);
            call.reply.ok();
        });
        group.add(
                WRITE,
                "renamenx key newkey",
                "Renames a key if the new one is absent.",
                call -> call.reply.flag(rename(call, false)));
        group.add(WRITE, "copy key newkey [DB index] [REPLACE]", "Copies a key.", KeyCommands::copy);
        group.add(
                WRITE,
                "flushdb [ASYNC|SYNC]",
                "Deletes the keys of this database.",
                call -> flush(call, call.client.database, call.client.database + 1));
        group.add(
                WRITE,
                "flushall [ASYNC|SYNC]",
                "Deletes the keys of all databases, and spares other tables.",
                call -> flush(call, 0, Keyspace.DATABASES));
    }

    private static void exists(Call call) {
        long found = 0;
        for (byte[] key : call.wordsFrom(1)) {
            call.willReadMore();
            found += call.keys.find(key) == null ? 0 : 1;
        }
        call.reply.integer(found);
    }

    private static void delete(Call call) {
        long deleted = 0;
        for (byte[] key : call.distinctFrom(1, 1)) {
            deleted += call.keys.delete(key) ? 1 : 0;
        }
        call.reply.integer(deleted);
    }

    private static boolean rename(Call call, boolean replace) {
        Value value = call.keys.find(call.key());
        byte[] to = call.word(2);
        if (value == null) {
            throw new ErrorReply("ERR no such key");
        } else if (Arrays.equals(call.key(), to) || (!replace && call.keys.find(to) != null)) {
            return false;
        }
        call.keys.rename(call.key(), value, to);
        return true;
    }

    private static void copy(Call call) {
        Keyspace target = call.keys;
        boolean replace = false;
        for (int i = 3; i < call.size(); i++) {
            switch (call.keyword(i)) {
                case "replace" -> replace = true;
                case "db" -> target = target.inDatabase(call.database(++i));
                default -> throw ErrorReply.syntax();
            }
        }
        byte[] to = call.word(2);
        if (target.database() == call.keys.database() && Arrays.equals(call.key(), to)) {
            throw new ErrorReply("ERR source and destination objects are the same");
        }
        Value value = call.keys.find(call.key());
        if (value == null || (!replace && target.find(to) != null)) {
            call.reply.flag(false);
            return;
        }
        target.copy(call.keys, value, to);
        call.reply.flag(true);
    }

    private static void flush(Call call, int fromDatabase, int toDatabase) {
        if (call.size() > 2 || (call.size() == 2 && !Set.of("sync", "async").contains(call.keyword(1)))) {
            throw ErrorReply.syntax();
        }
        for (int database = fromDatabase; database < toDatabase; database++) {
            call.keys.inDatabase(database).clear();
        }
        call.reply.ok();
    }
}
