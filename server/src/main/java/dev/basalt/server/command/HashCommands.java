package dev.basalt.server.command;

import static dev.basalt.server.command.Command.Kind.READ;
import static dev.basalt.server.command.Command.Kind.WRITE;

import dev.basalt.model.KeyRange;
import dev.basalt.server.keyspace.Hashes;
import dev.basalt.server.keyspace.Value.Hash;
import dev.basalt.server.resp.ErrorReply;
import dev.basalt.server.resp.Integers;
import org.jspecify.annotations.Nullable;

/** Hashes. Their fields come in key order. */
final class HashCommands {
    private HashCommands() {}

    static void define(Commands.Group group) {
        group.add(READ, "hget key field", "Gives a field's value.", call -> call.reply.bulk(field(call)));
        group.add(READ, "hmget key field [field ...]", "Gives several fields' values.", HashCommands::getSeveral);
        group.add(
                READ,
                "hexists key field",
                "Tells whether a field exists.",
                call -> call.reply.flag(field(call) != null));
        group.add(READ, "hstrlen key field", "Gives the length of a field's value.", call -> {
            byte[] value = field(call);
            call.reply.integer(value == null ? 0 : value.length);
        });
        group.add(READ, "hlen key", "Counts the fields.", call -> call.reply.integer(size(call.keys.hash(call.key()))));
        group.add(READ, "hkeys key", "Gives all the fields.", call -> getAll(call, true, false));
        group.add(READ, "hvals key", "Gives all the values.", call -> getAll(call, false, true));
        group.add(READ, "hgetall key", "Gives all the fields and values.", call -> getAll(call, true, true));
        group.add(
                READ,
                "hscan key cursor [MATCH pattern] [COUNT count] [NOVALUES]",
                "Gives a page of fields and values.",
                ScanCommands::hashScan);
        group.add(READ, "hrandfield key [count [WITHVALUES]]", "Gives fields at random.", RandomFields::reply);
        group.add(
                WRITE, "hset key field value [field value ...]", "Sets fields.", call -> call.reply.integer(set(call)));
        group.add(WRITE, "hmset key field value [field value ...]", "Sets fields.", call -> {
            set(call);
            call.reply.ok();
        });
        group.add(
                WRITE,
                "hsetnx key field value",
                "Sets a field if it is absent.",
                call -> call.reply.integer(field(call) == null ? set(call) : 0));
        group.add(WRITE, "hdel key field [field ...]", "Deletes fields.", HashCommands::delete);
        group.add(WRITE, "hincrby key field increment", "Adds to an integer field.", HashCommands::add);
        group.add(WRITE, "hincrbyfloat key field increment", "Adds to a floating-point field.", HashCommands::addFloat);
    }

    private static byte @Nullable [] field(Call call) {
        return call.keys.hashes().get(call.keys.hash(call.key()), call.word(2));
    }

    private static long size(@Nullable Hash hash) {
        return hash == null ? 0 : hash.size();
    }

    private static Hash findOrCreate(Call call) {
        Hash hash = call.keys.hash(call.key());
        return hash == null ? call.keys.hashes().create() : hash;
    }

    private static void getSeveral(Call call) {
        Hash hash = call.keys.hash(call.key());
        call.reply.array(call.size() - 2);
        for (byte[] field : call.wordsFrom(2)) {
            call.willReadMore();
            call.reply.bulk(call.keys.hashes().get(hash, field));
        }
    }

    private static void getAll(Call call, boolean fields, boolean values) {
        Hash hash = call.keys.hash(call.key());
        call.willRead(size(hash));
        int start = call.reply.size();
        long[] count = {0};
        if (hash != null) {
            call.keys.hashes().walk(hash, KeyRange.all(), (field, value) -> {
                call.willReadMore();
                if (fields) {
                    call.reply.bulk(field);
                }
                if (values) {
                    call.reply.bulk(value.get());
                }
                return ++count[0] < hash.size();
            });
        }
        // Not the header's count: the reply must be well formed even if somebody has emptied the table of fields.
        call.reply.insert(start, fields && values ? () -> call.reply.map(count[0]) : () -> call.reply.array(count[0]));
    }

    /** Returns how many of the fields are new. */
    private static long set(Call call) {
        call.checkPairsFrom(2);
        Hashes hashes = call.keys.hashes();
        Hash hash = findOrCreate(call);
        long added = 0;
        for (byte[] field : call.distinctFrom(2, 2)) {
            added += hashes.get(hash, field) == null ? 1 : 0;
        }
        for (int i = 2; i < call.size(); i += 2) {
            hashes.put(hash, call.word(i), call.word(i + 1));
        }
        hashes.save(call.key(), hash, added);
        return added;
    }

    private static void delete(Call call) {
        Hashes hashes = call.keys.hashes();
        Hash hash = call.keys.hash(call.key());
        long removed = 0;
        if (hash != null) {
            for (byte[] field : call.distinctFrom(2, 1)) {
                if (hashes.get(hash, field) != null) {
                    hashes.remove(hash, field);
                    removed++;
                }
            }
            if (removed > 0) {
                hashes.save(call.key(), hash, -removed);
            }
        }
        call.reply.integer(removed);
    }

    private static void add(Call call) {
        long increment = call.integer(3);
        Hash hash = findOrCreate(call);
        byte[] old = call.keys.hashes().get(hash, call.word(2));
        long sum = CounterCommands.sum(
                old == null ? 0 : Integers.parse(old, "ERR hash value is not an integer"), increment);
        replace(call, hash, old, Integers.format(sum));
        call.reply.integer(sum);
    }

    private static void addFloat(Call call) {
        LongDouble increment = LongDouble.parse(call.word(3));
        if (increment.isInfinite()) {
            throw new ErrorReply("ERR value is NaN or Infinity");
        }
        Hash hash = findOrCreate(call);
        byte[] old = call.keys.hashes().get(hash, call.word(2));
        LongDouble value = old == null ? LongDouble.ZERO : LongDouble.parse(old, "ERR hash value is not a float");
        byte[] sum = value.plus(increment).format();
        replace(call, hash, old, sum);
        call.reply.bulk(sum);
    }

    private static void replace(Call call, Hash hash, byte @Nullable [] old, byte[] value) {
        call.keys.hashes().put(hash, call.word(2), value);
        call.keys.hashes().save(call.key(), hash, old == null ? 1 : 0);
    }
}
