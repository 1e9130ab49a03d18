package dev.basalt.query.expr;

import dev.basalt.core.io.ByteWriter;
import dev.basalt.model.ColumnType;
import dev.basalt.model.DataException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A LIKE pattern. The pieces between its percent signs are matched from left to right, each at the first place where it
 * fits, so nothing is ever tried again.
 */
public final class Like {
    private final boolean text;
    /** For each piece, the literal runs between its underscores. */
    private final byte[][][] pieces;

    private Like(byte[] pattern, byte[] escape, boolean text) {
        this.text = text;
        if (Utf8.characters(escape, 0, escape.length) > 1) {
            throw DataException.invalidArgument("the escape of LIKE must be one character");
        }
        List<byte[][]> found = new ArrayList<>();
        List<byte[]> runs = new ArrayList<>();
        ByteWriter run = new ByteWriter(0);
        for (int at = 0; at <= pattern.length; at++) {
            if (escape.length > 0 && startsWith(pattern, at, pattern.length, escape)) {
                at += escape.length;
                if (at == pattern.length) {
                    throw DataException.invalidArgument("a LIKE pattern cannot end with its escape character");
                }
                run.fixedByte(pattern[at]);
            } else if (at < pattern.length && pattern[at] != '%' && pattern[at] != '_') {
                run.fixedByte(pattern[at]);
            } else {
                runs.add(run.toArray());
                run = new ByteWriter(0);
                if (at == pattern.length || pattern[at] == '%') {
                    found.add(runs.toArray(byte[][]::new));
                    runs.clear();
                }
            }
        }
        pieces = found.toArray(byte[][][]::new);
    }

    /** An empty escape means none. In bytes, an underscore stands for one byte. */
    public static Expr of(Expr value, Expr pattern, Expr escape) {
        List<Expr> operands =
                Stream.of(value, pattern, escape).map(Strings::string).toList();
        boolean text = Types.isText(operands.getFirst().type());
        boolean fixed = pattern instanceof Constant && escape instanceof Constant;
        return new RowFunction(ColumnType.BOOLEAN, operands, true, () -> new RowFunction.Body() {
            private @Nullable Like compiled;

            @Override
            public void apply(Call call) {
                if (compiled == null || !fixed) {
                    compiled = new Like(bytes(call, 1), bytes(call, 2), text);
                }
                call.give(compiled.matches(call.array(0), call.start(0), call.end(0)));
            }
        });
    }

    private static byte[] bytes(Call call, int operand) {
        return Arrays.copyOfRange(call.array(operand), call.start(operand), call.end(operand));
    }

    private boolean matches(byte[] bytes, int from, int to) {
        int at = match(pieces[0], bytes, from, to);
        if (at < 0 || pieces.length == 1) {
            return at == to;
        }
        int end = matchBack(pieces[pieces.length - 1], bytes, at, to);
        for (int piece = 1; piece < pieces.length - 1 && at >= 0 && end >= 0; piece++) {
            at = find(pieces[piece], bytes, at, end);
        }
        return at >= 0 && end >= 0;
    }

    /** Where a piece that starts at {@code from} ends, or -1. */
    private int match(byte[][] runs, byte[] bytes, int from, int to) {
        int at = from;
        for (int run = 0; run < runs.length; run++) {
            if (run > 0) {
                if (at == to) {
                    return -1;
                }
                at = next(bytes, at, to);
            }
            if (!startsWith(bytes, at, to, runs[run])) {
                return -1;
            }
            at += runs[run].length;
        }
        return at;
    }

    /** Where a piece that ends at {@code to} starts, or -1. */
    private int matchBack(byte[][] runs, byte[] bytes, int from, int to) {
        int at = to;
        for (int run = runs.length - 1; run >= 0; run--) {
            at -= runs[run].length;
            if (at < from || !startsWith(bytes, at, to, runs[run]) || (run > 0 && at == from)) {
                return -1;
            } else if (run > 0) {
                at = text ? Utf8.skipBack(bytes, from, at, 1) : at - 1;
            }
        }
        return at;
    }

    /** Where the first occurrence of a piece ends, or -1. */
    private int find(byte[][] runs, byte[] bytes, int from, int to) {
        for (int at = from; ; at = next(bytes, at, to)) {
            at = Utf8.find(bytes, at, to, runs[0], 0, runs[0].length);
            int end = at < 0 ? -1 : match(runs, bytes, at, to);
            if (end >= 0 || at < 0 || at == to) {
                return end;
            }
        }
    }

    private int next(byte[] bytes, int at, int to) {
        return text ? Utf8.skip(bytes, at, to, 1) : at + 1;
    }

    private static boolean startsWith(byte[] bytes, int at, int to, byte[] run) {
        if (run.length > to - at) {
            return false;
        }
        for (int i = 0; i < run.length; i++) {
            if (bytes[at + i] != run[i]) {
                return false;
            }
        }
        return true;
    }
}
