package dev.basalt.server.command;

import dev.basalt.Basalt;
import dev.basalt.Snapshot;
import dev.basalt.model.Limits;
import dev.basalt.report.Tag;
import dev.basalt.server.command.Command.Kind;
import dev.basalt.server.resp.ErrorReply;
import dev.basalt.store.DirectAccess;
import java.util.List;
import java.util.function.BiConsumer;

/** Naming the store's state, going back to it, and reading it. */
final class TagCommands {
    private TagCommands() {}

    static void define(Commands.Group group) {
        group.addContainer("tag", "Names states of the whole store.");
        group.add(Kind.UPKEEP, "tag|create name", "Names the present state.", call -> change(call, Basalt::createTag));
        group.add(Kind.SCAN, "tag|list", "Describes the tags, oldest first.", TagCommands::list);
        group.add(
                Kind.UPKEEP, "tag|drop name", "Frees what only this tag holds.", call -> change(call, Basalt::dropTag));
        group.add(
                Kind.UPKEEP,
                "tag|restore name",
                "Rolls every database and table back to a tag.",
                call -> change(call, Basalt::restoreTag));
        group.add(
                Kind.PAST,
                "asof tag command [argument ...]",
                "Runs a command that reads, on the store as it was at a tag.",
                TagCommands::asOf);
    }

    private static void change(Call call, BiConsumer<Basalt, String> change) {
        change.accept(call.client.instance.store, name(call, 2));
        call.reply.ok();
    }

    private static String name(Call call, int index) {
        // No character takes more than four bytes. Errors repeat the name, so it must not be huge.
        Limits.check(call.word(index).length, 4L * Limits.NAME_CHARACTERS, "bytes in a name");
        return call.text(index, () -> new ErrorReply("ERR the tag's name is not valid UTF-8"));
    }

    private static void list(Call call) {
        List<Tag> tags = call.client.instance.store.tags();
        call.reply.array(tags.size());
        for (Tag tag : tags) {
            call.reply.map(4);
            call.reply.texts("name", tag.name(), "created", tag.created().toString(), "bytes");
            call.reply.integer(tag.bytes());
            call.reply.text("own-bytes");
            call.reply.integer(tag.ownBytes());
        }
    }

    /** The lane for {@code ASOF} with these words. */
    static Lane laneOf(byte[][] words) {
        return words.length > 2 && Call.keyword(words[2]).equals("sql") ? Lane.SQL : Lane.SCAN;
    }

    private static void asOf(Call call) {
        Instance instance = call.client.instance;
        String tag = name(call, 1);
        byte[][] words = call.wordsFrom(2).toArray(byte[][]::new);
        Command command = call.client.admit(instance.commands.find(words), words);
        if (command.kind == Kind.SQL) {
            try (Snapshot past = instance.store.asOf(tag)) {
                SqlCommand.run(new Call(call.client, command, words, call.access, call.tables, true), past);
            }
        } else if (command.readsKeys()) {
            try (DirectAccess past = instance.openTags.access(tag)) {
                command.action.accept(new Call(call.client, command, words, past, call.tables.through(past), true));
            }
        } else {
            throw new ErrorReply("ERR ASOF takes SQL or a command that only reads keys, not '" + command.name + "'");
        }
    }
}
