package dev.basalt.query.expr;

import dev.basalt.model.ColumnType;
import dev.basalt.model.DataException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Functions that make new strings. Each checks the size of its result before it builds it. */
public final class StringBuilding {
    private StringBuilding() {}

    /** The operator {@code ||}, which gives bytes if any operand is. */
    public static Expr concatenate(List<Expr> operands) {
        List<Expr> parts = operands.stream().map(Strings::string).toList();
        ColumnType type = parts.stream().map(Expr::type).reduce(ColumnType.TEXT, Casts::common);
        return new RowFunction(type, parts, true, () -> call -> join(call, 0));
    }

    /** Joins the operands that are not null. */
    public static Expr join(Expr separator, List<Expr> operands) {
        List<Expr> parts = Stream.concat(Stream.of(separator), operands.stream())
                .map(Strings::text)
                .toList();
        return new RowFunction(ColumnType.TEXT, parts, false, () -> call -> {
            if (call.isNull(0)) {
                call.giveValue(null);
            } else {
                join(call, 1);
            }
        });
    }

    /** Any operand before the first is the separator. */
    private static void join(Call call, int first) {
        int gap = first == 0 ? 0 : call.length(0);
        long length = -gap;
        for (int part = first; part < call.count(); part++) {
            length += call.isNull(part) ? 0 : (long) gap + call.length(part);
        }
        int at = call.reserve(Math.max(length, 0));
        boolean separate = false;
        for (int part = first; part < call.count(); part++) {
            if (!call.isNull(part)) {
                at = put(
                        call,
                        part,
                        call.start(part),
                        call.end(part),
                        separate ? put(call, 0, call.start(0), call.end(0), at) : at);
                separate = gap > 0;
            }
        }
    }

    /** Copies part of an operand into the result, and returns the place after it. */
    private static int put(Call call, int operand, int from, int to, int at) {
        System.arraycopy(call.array(operand), from, call.result(), at, to - from);
        return at + to - from;
    }

    public static Expr replace(Expr value, Expr old, Expr replacement) {
        RowFunction.Body body = call -> {
            int at = call.reserve(call.length(0) + Strings.occurrences(call) * (call.length(2) - call.length(1)));
            int from = call.start(0);
            for (int hit = Strings.nextOccurrence(call, from); hit >= 0; hit = Strings.find(call, from)) {
                at = put(call, 2, call.start(2), call.end(2), put(call, 0, from, hit, at));
                from = hit + call.length(1);
            }
            put(call, 0, from, call.end(0), at);
        };
        return RowFunction.of(ColumnType.TEXT, body, Strings.text(value), Strings.text(old), Strings.text(replacement));
    }

    public static Expr repeat(Expr value, Expr times) {
        RowFunction.Body body = call -> {
            long length = call.length(0) * Math.max(call.number(1), 0);
            fill(call, 0, call.reserve(length), (int) length);
        };
        return RowFunction.of(ColumnType.TEXT, body, Strings.text(value), Strings.count(times));
    }

    private static void fill(Call call, int operand, int at, int length) {
        for (int done = 0; done < length; done += call.length(operand)) {
            int start = call.start(operand);
            put(call, operand, start, start + Math.min(call.length(operand), length - done), at + done);
        }
    }

    /** Fills or cuts text to a number of characters. */
    public static Expr pad(Expr value, Expr width, Expr filler, boolean onLeft) {
        RowFunction.Body body = call -> {
            int end = Utf8.skip(call.array(0), call.start(0), call.end(0), call.number(1));
            int kept = end - call.start(0);
            long missing = call.number(1) - Utf8.characters(call.array(0), call.start(0), end);
            int each = Utf8.characters(call.array(2), call.start(2), call.end(2));
            long padding = missing <= 0 || each == 0
                    ? 0
                    : missing / each * call.length(2)
                            + Utf8.skip(call.array(2), call.start(2), call.end(2), missing % each)
                            - call.start(2);
            int at = call.reserve(kept + padding);
            put(call, 0, call.start(0), end, onLeft ? at + (int) padding : at);
            fill(call, 2, onLeft ? at : at + kept, (int) padding);
        };
        return RowFunction.of(ColumnType.TEXT, body, Strings.text(value), Strings.count(width), Strings.text(filler));
    }

    public static Expr upper(Expr value) {
        return changeCase(value, 'a', Character::toUpperCase);
    }

    public static Expr lower(Expr value) {
        return changeCase(value, 'A', Character::toLowerCase);
    }

    /** Each character changes by itself, whatever the locale. */
    private static Expr changeCase(Expr value, char firstLetter, IntUnaryOperator change) {
        RowFunction.Body body = call -> {
            if (Utf8.characters(call.array(0), call.start(0), call.end(0)) < call.length(0)) {
                call.giveValue(toText(call.text(0).codePoints().map(change)));
            } else {
                int at = call.reserve(call.length(0));
                Utf8.flipCase(call.array(0), call.start(0), call.length(0), firstLetter, call.result(), at);
            }
        };
        return RowFunction.of(ColumnType.TEXT, body, Strings.text(value));
    }

    private static String toText(IntStream codePoints) {
        return codePoints
                .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
                .toString();
    }

    /** Capitalises each run of letters and digits. */
    public static Expr initcap(Expr value) {
        RowFunction.Body body = call -> {
            int[] points = call.text(0).codePoints().toArray();
            call.giveValue(toText(IntStream.range(0, points.length)
                    .map(i -> i > 0 && Character.isLetterOrDigit(points[i - 1])
                            ? Character.toLowerCase(points[i])
                            : Character.toUpperCase(points[i]))));
        };
        return RowFunction.of(ColumnType.TEXT, body, Strings.text(value));
    }

    /** Replaces each character of one list with its fellow in another, or drops it if it has none. */
    public static Expr translate(Expr value, Expr from, Expr to) {
        RowFunction.Body body = call -> {
            int[] old = call.text(1).codePoints().toArray();
            int[] fellows = call.text(2).codePoints().toArray();
            Map<Integer, Integer> changes = new HashMap<>();
            for (int i = 0; i < old.length; i++) {
                changes.putIfAbsent(old[i], i < fellows.length ? fellows[i] : -1);
            }
            call.giveValue(toText(call.text(0)
                    .codePoints()
                    .map(point -> changes.getOrDefault(point, point))
                    .filter(point -> point >= 0)));
        };
        return RowFunction.of(ColumnType.TEXT, body, Strings.text(value), Strings.text(from), Strings.text(to));
    }

    public static Expr reverse(Expr value) {
        return RowFunction.of(
                ColumnType.TEXT,
                call -> call.giveValue(new StringBuilder(call.text(0)).reverse().toString()),
                Strings.text(value));
    }

    public static Expr chr(Expr codePoint) {
        RowFunction.Body body = call -> {
            int point = (int) call.number(0);
            if (!Character.isValidCodePoint(point) || Character.getType(point) == Character.SURROGATE) {
                throw DataException.invalidArgument("no character has the code " + point);
            }
            call.giveValue(Character.toString(point));
        };
        return RowFunction.of(ColumnType.TEXT, body, Strings.count(codePoint));
    }
}
