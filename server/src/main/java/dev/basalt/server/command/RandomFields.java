package dev.basalt.server.command;

import dev.basalt.model.KeyRange;
import dev.basalt.model.Limits;
import dev.basalt.server.keyspace.Value.Hash;
import dev.basalt.server.resp.ErrorReply;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.LongStream;

/** {@code HRANDFIELD}. It draws ranks and walks to them, so that every field is equally likely. */
final class RandomFields {
    private static final int MAX_COUNT = 100_000;

    private RandomFields() {}

    static void reply(Call call) {
        boolean single = call.size() == 2;
        long count = single ? 1 : call.integer(2);
        boolean withValues = call.size() == 4 && call.keyword(3).equals("withvalues");
        if (call.size() > 3 && !withValues) {
            throw ErrorReply.syntax();
        }
        Hash hash = call.keys.hash(call.key());
        if (hash == null && single) {
            call.reply.nil();
            return;
        }
        List<byte[]> drawn = hash == null ? List.of() : draw(call, hash, count);
        if (!single) {
            call.reply.array(withValues && call.reply.version() == 2 ? 2L * drawn.size() : drawn.size());
        } else if (drawn.isEmpty()) {
            call.reply.nil();
        }
        for (byte[] field : drawn) {
            if (withValues && call.reply.version() == 3) {
                call.reply.array(2);
            }
            call.willReadMore();
            call.reply.bulk(field);
            if (withValues) {
                call.reply.bulk(call.keys.hashes().get(hash, field));
            }
        }
    }

    /** A negative count allows repeats. */
    private static List<byte[]> draw(Call call, Hash hash, long count) {
        long wanted = count < 0 ? -Math.max(count, -Long.MAX_VALUE) : Math.min(count, hash.size());
        Limits.check(wanted, MAX_COUNT, "random fields");
        call.willRead(Math.max(hash.size(), wanted));
        LongStream random = ThreadLocalRandom.current().longs(0, hash.size());
        long[] ranks =
                (count < 0 ? random : random.distinct()).limit(wanted).sorted().toArray();
        List<byte[]> drawn = new ArrayList<>();
        long[] rank = {0};
        call.keys.hashes().walk(hash, KeyRange.all(), (field, _) -> {
            while (drawn.size() < ranks.length && ranks[drawn.size()] == rank[0]) {
                drawn.add(field);
            }
            rank[0]++;
            return drawn.size() < ranks.length;
        });
        Collections.shuffle(drawn, ThreadLocalRandom.current());
        return drawn;
    }
}
