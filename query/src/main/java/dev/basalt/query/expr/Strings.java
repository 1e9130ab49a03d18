package dev.basalt.query.expr;

import dev.basalt.model.ColumnType;
import dev.basalt.model.ColumnType.Kind;
import dev.basalt.model.DataException;
import java.util.Arrays;

/** Functions that measure, search and cut strings. They count from 1: characters in text, and bytes in bytes. */
public final class Strings {
    private Strings() {}

    /** Bytes stay bytes, and anything else becomes text. */
    static Expr string(Expr operand) {
        return operand.type().kind() == Kind.BYTES ? operand : text(operand);
    }

    static Expr text(Expr operand) {
        return Casts.cast(operand, ColumnType.TEXT);
    }

    /** Counts are ints, so sums of them cannot overflow a long. */
    static Expr count(Expr operand) {
        return Casts.cast(operand, ColumnType.INT);
    }

    private static boolean isBytes(Expr operand) {
        return operand.type().kind() == Kind.BYTES;
    }

    private static int measure(boolean bytes, Call call, int to) {
        return bytes ? to - call.start(0) : Utf8.characters(call.array(0), call.start(0), to);
    }

    private static int skip(boolean bytes, Call call, int from, long count) {
        return bytes ? Math.clamp(from + count, from, call.end(0)) : Utf8.skip(call.array(0), from, call.end(0), count);
    }

    /** The place so far from the start, or if the count is negative from the end. */
    private static int place(boolean bytes, Call call, long count) {
        if (count >= 0) {
            return skip(bytes, call, call.start(0), count);
        }
        return bytes
                ? (int) Math.max(call.start(0), call.end(0) + count)
                : Utf8.skipBack(call.array(0), call.start(0), call.end(0), -count);
    }

    /** Where operand 1 next occurs in operand 0, or -1. */
    static int find(Call call, int from) {
        return Utf8.find(call.array(0), from, call.end(0), call.array(1), call.start(1), call.end(1));
    }

    public static Expr length(Expr value) {
        boolean bytes = isBytes(value);
        return RowFunction.of(ColumnType.INT, call -> call.give(measure(bytes, call, call.end(0))), string(value));
    }

    public static Expr octetLength(Expr value) {
        return RowFunction.of(ColumnType.INT, call -> call.give(call.length(0)), string(value));
    }

    /** Zero if it is not there. */
    public static Expr position(Expr value, Expr sought) {
        boolean bytes = isBytes(value);
        RowFunction.Body body = call -> {
            int at = find(call, call.start(0));
            call.give(at < 0 ? 0 : measure(bytes, call, at) + 1);
        };
        return RowFunction.of(ColumnType.INT, body, string(value), bytes ? string(sought) : text(sought));
    }

    public static Expr startsWith(Expr value, Expr prefix) {
        RowFunction.Body body = call -> call.give(call.length(1) <= call.length(0)
                && Arrays.equals(
                        call.array(0),
                        call.start(0),
                        call.start(0) + call.length(1),
                        call.array(1),
                        call.start(1),
                        call.end(1)));
        return RowFunction.of(ColumnType.BOOLEAN, body, string(value), string(prefix));
    }

    public static Expr substring(Expr value, Expr first) {
        boolean bytes = isBytes(value);
        Expr whole = string(value);
        RowFunction.Body body =
                call -> call.give(call.array(0), skip(bytes, call, call.start(0), call.number(1) - 1), call.end(0));
        return RowFunction.of(whole.type(), body, whole, count(first));
    }

    public static Expr substring(Expr value, Expr first, Expr length) {
        boolean bytes = isBytes(value);
        Expr whole = string(value);
        RowFunction.Body body = call -> {
            if (call.number(2) < 0) {
                throw DataException.invalidArgument("the length of a substring cannot be negative");
            }
            int from = skip(bytes, call, call.start(0), call.number(1) - 1);
            call.give(call.array(0), from, skip(bytes, call, from, call.number(2) + Math.min(call.number(1) - 1, 0)));
        };
        return RowFunction.of(whole.type(), body, whole, count(first), count(length));
    }

    /** A negative count leaves out so many at the other end. */
    public static Expr left(Expr value, Expr count) {
        boolean bytes = isBytes(value);
        Expr whole = string(value);
        RowFunction.Body body = call -> call.give(call.array(0), call.start(0), place(bytes, call, call.number(1)));
        return RowFunction.of(whole.type(), body, whole, count(count));
    }

    public static Expr right(Expr value, Expr count) {
        boolean bytes = isBytes(value);
        Expr whole = string(value);
        RowFunction.Body body = call -> call.give(
                call.array(0), call.number(1) == 0 ? call.end(0) : place(bytes, call, -call.number(1)), call.end(0));
        return RowFunction.of(whole.type(), body, whole, count(count));
    }

    /** Removes any of some characters from either end, or both. */
    public static Expr trim(Expr value, Expr characters, boolean leading, boolean trailing) {
        RowFunction.Body body = call -> {
            byte[] bytes = call.array(0);
            int from = call.start(0);
            int to = call.end(0);
            while (leading && from < to && isAmong(call, from, Utf8.skip(bytes, from, to, 1))) {
                from = Utf8.skip(bytes, from, to, 1);
            }
            while (trailing && from < to && isAmong(call, Utf8.skipBack(bytes, from, to, 1), to)) {
                to = Utf8.skipBack(bytes, from, to, 1);
            }
            call.give(bytes, from, to);
        };
        return RowFunction.of(ColumnType.TEXT, body, text(value), text(characters));
    }

    private static boolean isAmong(Call call, int from, int to) {
        return Utf8.find(call.array(1), call.start(1), call.end(1), call.array(0), from, to) >= 0;
    }

    /** A negative number counts the parts from the end. */
    public static Expr splitPart(Expr value, Expr separator, Expr number) {
        RowFunction.Body body = call -> {
            long part = call.number(2);
            if (part == 0) {
                throw DataException.invalidArgument("split_part counts from 1");
            }
            part += part < 0 ? occurrences(call) + 2 : 0;
            int from = part < 1 ? call.end(0) : call.start(0);
            int to = nextOccurrence(call, from);
            for (; part > 1 && to >= 0; part--) {
                from = to + call.length(1);
                to = nextOccurrence(call, from);
            }
            call.give(call.array(0), part > 1 ? call.end(0) : from, to < 0 ? call.end(0) : to);
        };
        return RowFunction.of(ColumnType.TEXT, body, text(value), text(separator), count(number));
    }

    /** As {@link #find}, except that an empty string occurs nowhere. */
    static int nextOccurrence(Call call, int from) {
        return call.length(1) == 0 ? -1 : find(call, from);
    }

    static long occurrences(Call call) {
        long count = 0;
        for (int at = nextOccurrence(call, call.start(0)); at >= 0; at = find(call, at + call.length(1))) {
            count++;
        }
        return count;
    }

    /** The code point of the first character, or zero. */
    public static Expr ascii(Expr value) {
        return RowFunction.of(
                ColumnType.INT,
                call -> call.give(call.length(0) == 0 ? 0 : call.text(0).codePointAt(0)),
                text(value));
    }
}
