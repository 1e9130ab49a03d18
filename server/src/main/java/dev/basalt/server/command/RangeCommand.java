package dev.basalt.server.command;

import dev.basalt.core.Keys;
import dev.basalt.model.KeyRange;
import dev.basalt.server.resp.ErrorReply;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One page of strings in key order. The next page is asked for by key, so the server remembers nothing. */
final class RangeCommand {
    private static final int DEFAULT_LIMIT = 100;

    /** A page ends at the entry that takes it past this, whatever its limit. */
    private static final int PAGE_BYTES = 4 << 20;

    private final Call call;
    private final int start;
    private KeyRange range = KeyRange.all();
    private boolean reverse;
    private boolean values = true;
    private long limit = DEFAULT_LIMIT;
    private long count;
    private byte @Nullable [] last;
    private boolean more;

    private RangeCommand(Call call) {
        this.call = call;
        this.start = call.reply.size();
    }

    static void define(Commands.Group group) {
        group.add(
                Command.Kind.SCAN,
                "range [FROM key] [TO key] [PREFIX prefix] [REV] [LIMIT count] [AFTER key] [NOVALUES]",
                "Gives a page of strings, in the order of their keys.",
                call -> new RangeCommand(call).run());
    }

    private void run() {
        readOptions();
        call.keys.walkStrings(range, reverse, this::add);
        call.reply.insert(start, () -> {
            call.reply.array(2);
            call.reply.bulk(more ? last : null);
            call.reply.array(values ? 2 * count : count);
        });
    }

    private void readOptions() {
        byte[] after = null;
        for (int i = 1; i < call.size(); i++) {
            switch (call.keyword(i)) {
                case "from" -> range = range.intersect(KeyRange.from(call.word(++i)));
                case "to" -> range = range.intersect(KeyRange.before(call.word(++i)));
                case "prefix" -> range = range.intersect(KeyRange.prefix(call.word(++i)));
                case "after" -> after = call.word(++i);
                case "limit" -> limit = call.integer(++i);
                case "rev" -> reverse = true;
                case "novalues" -> values = false;
                default -> throw ErrorReply.syntax();
            }
        }
        if (limit < 1) {
            throw new ErrorReply("ERR LIMIT must be positive");
        }
        if (after != null) {
            range = range.intersect(reverse ? KeyRange.before(after) : KeyRange.from(Keys.successor(after)));
        }
    }

    private boolean add(byte[] key, Supplier<byte[]> value) {
        more = count == limit || call.reply.size() - start >= PAGE_BYTES;
        if (!more) {
            call.reply.bulk(key);
            if (values) {
                call.reply.bulk(value.get());
            }
            last = key;
            count++;
        }
        return !more;
    }
}
