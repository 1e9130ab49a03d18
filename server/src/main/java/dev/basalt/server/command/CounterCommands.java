package dev.basalt.server.command;

import static dev.basalt.core.Mutation.NEVER;
import static dev.basalt.server.command.Command.Kind.WRITE;

import dev.basalt.server.keyspace.Value.Text;
import dev.basalt.server.resp.ErrorReply;
import dev.basalt.server.resp.Integers;

/** Arithmetic on strings. An absent key counts as zero. */
final class CounterCommands {
    private CounterCommands() {}

    static void define(Commands.Group group) {
        group.add(WRITE, "incr key", "Adds one to an integer.", call -> add(call, 1));
        group.add(WRITE, "decr key", "Takes one from an integer.", call -> add(call, -1));
        group.add(WRITE, "incrby key increment", "Adds to an integer.", call -> add(call, call.integer(2)));
        group.add(WRITE, "decrby key decrement", "Takes from an integer.", call -> {
            if (call.integer(2) == Long.MIN_VALUE) {
                throw new ErrorReply("ERR decrement would overflow");
            }
            add(call, -call.integer(2));
        });
        group.add(WRITE, "incrbyfloat key increment", "Adds to a floating-point number.", CounterCommands::addFloat);
    }

    static long sum(long value, long increment) {
        try {
            return Math.addExact(value, increment);
        } catch (ArithmeticException e) {
            throw new ErrorReply("ERR increment or decrement would overflow");
        }
    }

    private static void add(Call call, long increment) {
        Text old = call.keys.text(call.key());
        long sum = sum(old == null ? 0 : Integers.parse(old.bytes()), increment);
        call.keys.put(call.key(), Integers.format(sum), old == null ? NEVER : old.expiresAt());
        call.reply.integer(sum);
    }

    private static void addFloat(Call call) {
        Text old = call.keys.text(call.key());
        LongDouble value = old == null ? LongDouble.ZERO : LongDouble.parse(old.bytes());
        byte[] sum = value.plus(LongDouble.parse(call.word(2))).format();
        call.keys.put(call.key(), sum, old == null ? NEVER : old.expiresAt());
        call.reply.bulk(sum);
    }
}
