package dev.basalt.cli;

import static java.util.Objects.requireNonNull;

import dev.basalt.Basalt;
import dev.basalt.report.Tag;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "tag",
        description = {
            "Name the present state of a store, to read it later with --as-of or to roll back to it.",
            "A tag copies nothing, but keeps the files of its moment until it is dropped."
        },
        footer = {
            "",
            "Example:",
            "  basalt tag db create before-import",
            "  basalt scan db orders --as-of before-import",
            "  basalt tag db restore before-import"
        })
@SuppressWarnings("NullAway.Init") // picocli fills in the arguments.
final class TagCommand extends StoreCommand {
    enum Action {
        CREATE,
        LIST,
        DROP,
        RESTORE
    }

    @Parameters(
            index = "1",
            paramLabel = "ACTION",
            description = "create, list, drop, or restore, which discards every change since the tag.")
    Action action;

    @Parameters(index = "2", arity = "0..1", paramLabel = "NAME", description = "The tag; none for list.")
    @Nullable
    String name;

    @Override
    void run(Output out) {
        if ((action == Action.LIST) != (name == null)) {
            throw new Failure("tag " + action.name().toLowerCase(Locale.ROOT)
                    + (name == null ? " needs the tag's name" : " takes no name"));
        }
        try (Basalt db = action == Action.LIST ? openToRead(directory) : openToChange()) {
            switch (action) {
                case LIST -> list(db.tags(), out);
                case CREATE -> {
                    db.createTag(requireNonNull(name));
                    out.note("Created tag " + name + ".");
                }
                case DROP -> {
                    db.dropTag(requireNonNull(name));
                    out.note("Dropped tag " + name + ".");
                }
                case RESTORE -> {
                    db.restoreTag(requireNonNull(name));
                    out.note("Restored the store to tag " + name + ".");
                }
            }
        }
    }

    private static void list(List<Tag> tags, Output out) {
        if (tags.isEmpty()) {
            out.note("The store has no tags.");
        }
        int width = tags.stream().mapToInt(tag -> tag.name().length()).max().orElse(0);
        for (Tag tag : tags) {
            out.line(tag.name() + " ".repeat(width + 2 - tag.name().length())
                    + tag.created().truncatedTo(ChronoUnit.SECONDS) + "  " + Units.size(tag.bytes())
                    + ", of which it alone holds " + Units.size(tag.ownBytes()));
        }
    }
}
