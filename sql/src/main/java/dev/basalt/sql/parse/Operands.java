package dev.basalt.sql.parse;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Finds where an operand begins or ends, for the operators that {@link Dialect} must put brackets around. */
final class Operands {
    private static final Set<String> ARITHMETIC = Set.of("+", "-", "*", "/", "%");
    private static final Set<String> CALL_SUFFIXES = Set.of("OVER", "FILTER", "GROUP");
    private static final Set<String> RESERVED_FUNCTIONS = Set.of("CAST", "EXISTS", "LEFT", "RIGHT");

    private Operands() {}

    /** Reads one operand with its signs and casts, and returns false if none comes next. */
    static boolean skip(Tokens in) {
        while (in.sees("-") || in.sees("+")) {
            in.next();
        }
        if (in.atEnd() || (in.peek().kind() == Token.Kind.SYMBOL && !in.sees("(") && !in.sees("?"))) {
            return false;
        } else if (in.sees("CASE")) {
            skipNested(in, "CASE", "END");
        } else if (!in.sees("(") && !Literals.rewrite(in, new ArrayList<>())) {
            in.next();
        }
        while (true) {
            if (in.sees("(") || in.sees("[")) {
                skipNested(in, in.peek().text(), in.sees("(") ? ")" : "]");
            } else if (in.accept("::")) {
                in.type();
            } else if (in.sees("FILTER (") || in.sees("OVER (")) {
                in.next();
            } else if (in.acceptAny(".", "OVER")) {
                in.next();
            } else if (!in.accept("WITHIN GROUP")) {
                return true;
            }
        }
    }

    private static void skipNested(Tokens in, String open, String close) {
        int depth = 0;
        do {
            Token token = in.next();
            depth += token.is(open) ? 1 : token.is(close) ? -1 : 0;
        } while (depth > 0 && !in.atEnd());
    }

    /** Reads operands with arithmetic between them. If what comes next has none, it reads nothing and returns false. */
    static boolean skipArithmetic(Tokens in) {
        int start = in.place();
        boolean found = false;
        while (skip(in) && (isArithmetic(in.peek()) || in.sees("->") || in.sees("->>"))) {
            found |= isArithmetic(in.next());
        }
        if (!found) {
            in.moveTo(start);
        }
        return found;
    }

    private static boolean isArithmetic(Token token) {
        return ARITHMETIC.contains(token.spelling());
    }

    /** In rewritten tokens, the start of the operands with arithmetic between them that end at {@code last}. */
    static int startOfArithmetic(List<Token> out, int last) {
        int at = start(out, last);
        while (at > 1 && isArithmetic(out.get(at - 1))) {
            at = Keywords.awaitsValue(out.get(at - 2)) ? at - 1 : start(out, at - 2);
        }
        return at;
    }

    /** In rewritten tokens, the start of the operand that ends at {@code last}. */
    static int start(List<Token> out, int last) {
        int at = last;
        if (out.get(at).is("END")) {
            return opening(out, at, "CASE", "END");
        }
        while (at > 0 && out.get(at).is("]")) {
            at = Math.max(0, opening(out, at, "[", "]") - 1);
        }
        at -= at > 1
                        && out.get(at).kind() == Token.Kind.QUOTED_NAME
                        && out.get(at - 1).is("OVER")
                ? 2
                : 0;
        while (at > 0 && out.get(at).is(")")) {
            at = opening(out, at, "(", ")");
            Token before = out.get(Math.max(0, at - 1));
            if (at > 2 && CALL_SUFFIXES.contains(before.spelling())) {
                at -= before.is("GROUP") ? 3 : 2;
            } else {
                boolean called = before.isName()
                        && (!Keywords.isReserved(before) || RESERVED_FUNCTIONS.contains(before.spelling()));
                return called ? at - 1 : at;
            }
        }
        while (at > 1 && out.get(at - 1).is(".")) {
            at -= 2;
        }
        return at;
    }

    private static int opening(List<Token> out, int closing, String open, String close) {
        int at = closing;
        for (int depth = 1; depth > 0 && at > 0; ) {
            at--;
            depth += out.get(at).is(close) ? 1 : out.get(at).is(open) ? -1 : 0;
        }
        return at;
    }
}
