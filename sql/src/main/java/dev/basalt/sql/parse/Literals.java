package dev.basalt.sql.parse;

import static java.util.Objects.requireNonNull;

import dev.basalt.sql.model.SqlState;
import dev.basalt.sql.parse.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Rewrites typed literals and intervals, of which Calcite takes fewer forms than people write. */
final class Literals {
    private static final Set<String> TYPES = Set.of("DATE", "TIME", "TIMESTAMP", "TIMESTAMPTZ", "JSON");
    private static final Pattern FINER_THAN_MICROS = Pattern.compile("\\.\\d{7}");
    private static final Pattern AMOUNT = Pattern.compile("\\s*([+-]?\\d+(?:\\.\\d+)?)\\s*([A-Za-z]*)\\s*");
    private static final Map<String, String> UNITS = Map.of(
            "YEAR", "'1' YEAR",
            "QUARTER", "'3' MONTH",
            "MONTH", "'1' MONTH",
            "WEEK", "'7' DAY",
            "DAY", "'1' DAY",
            "HOUR", "'1' HOUR",
            "MINUTE", "'1' MINUTE",
            "SECOND", "'1' SECOND",
            "MILLISECOND", "'1' SECOND / 1000",
            "MICROSECOND", "'1' SECOND / 1000000");

    private Literals() {}

    /** If such a literal comes next, reads it, writes its standard form and returns true. */
    static boolean rewrite(Tokens in, List<Token> out) {
        int start = in.place();
        boolean done = in.peek().is("INTERVAL")
                ? interval(in, out)
                : TYPES.contains(in.peek().spelling()) && !in.peek(1).is("(") && typed(in, out);
        if (!done) {
            in.moveTo(start);
        }
        return done;
    }

    static boolean isUnit(Token word) {
        return UNITS.containsKey(singular(word.spelling()));
    }

    private static String singular(String unit) {
        return unit.endsWith("S") ? unit.substring(0, unit.length() - 1) : unit;
    }

    private static boolean typed(Tokens in, List<Token> out) {
        List<Token> type = new ArrayList<>(in.type());
        Token text = in.next();
        if (!text.isPlainString()) {
            return false;
        }
        Token first = type.getFirst();
        out.addAll(first.standIns("CAST("));
        out.add(text);
        out.addAll(text.standIns("AS"));
        if (first.spelling().startsWith("TIMESTAMP")
                && FINER_THAN_MICROS.matcher(text.text()).find()) {
            type.addAll(1, text.standIns("(9)"));
        }
        out.addAll(Dialect.standardType(type));
        out.addAll(text.standIns(")"));
        return true;
    }

    private static boolean interval(Tokens in, List<Token> out) {
        Token keyword = in.next();
        int start = in.place();
        if (in.peek().isPlainString()) {
            textual(keyword, in, out);
            return true;
        }
        in.accept("-");
        Token amount = in.next();
        if (amount.is("(")) {
            in.until(() -> false, "a number");
            in.next();
        } else if (amount.kind() != Kind.NUMBER && !amount.is("?")) {
            return false;
        }
        List<Token> factor = Dialect.rewrite(in.source, in.since(start));
        if (!isUnit(in.peek())) {
            return false;
        }
        out.addAll(keyword.standIns(amount.is("?") ? "(CAST(" : "("));
        out.addAll(factor.subList(0, factor.size() - 1));
        Token unit = in.next();
        out.addAll(unit.standIns((amount.is("?") ? "AS BIGINT)" : "") + times(unit.spelling()) + ")"));
        return true;
    }

    /** Reads {@code '3' DAY}, {@code '3 days 2 hours'} or {@code '3 02:00' DAY TO MINUTE}. */
    private static void textual(Token keyword, Tokens in, List<Token> out) {
        Token text = in.next();
        if (isUnit(in.peek()) && (in.peek(1).is("TO") || in.peek(1).is("("))) {
            out.addAll(List.of(keyword, text, in.next()));
            return;
        }
        Matcher part = AMOUNT.matcher(text.value());
        StringJoiner sum = new StringJoiner(" + ", "(", ")");
        int at = 0;
        do {
            boolean found = part.region(at, text.value().length()).lookingAt();
            boolean bare = found && at == 0 && part.group(2).isEmpty() && isUnit(in.peek());
            String unit = bare ? in.next().spelling() : found ? part.group(2).toUpperCase(Locale.ROOT) : "";
            if (!UNITS.containsKey(singular(unit))) {
                throw in.source.error(
                        text, SqlState.SYNTAX, "an interval is written as INTERVAL '3 days' or INTERVAL 3 DAY");
            }
            sum.add(part.group(1) + times(unit));
            at = part.end();
        } while (at < text.value().length());
        out.addAll(keyword.standIns(sum.toString()));
    }

    private static String times(String unit) {
        return " * INTERVAL " + requireNonNull(UNITS.get(singular(unit)));
    }
}
