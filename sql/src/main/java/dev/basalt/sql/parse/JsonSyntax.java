package dev.basalt.sql.parse;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;

/** Rewrites the clauses of the standard's JSON functions as further operands, which the functions read. */
final class JsonSyntax {
    private static final Set<String> FUNCTIONS = Set.of("JSON_VALUE", "JSON_QUERY", "JSON_EXISTS");
    private static final Set<String> BUILDERS = Set.of("JSON_OBJECT", "JSON_ARRAY");
    /** For each function, what may come before ON, as an expression. */
    private static final Map<String, Map<String, String>> FALLBACKS = Map.of(
            "JSON_VALUE", Map.of("NULL", "NULL"),
            "JSON_QUERY", Map.of("NULL", "NULL", "EMPTY", "'[]'", "EMPTY ARRAY", "'[]'", "EMPTY OBJECT", "'{}'"),
            "JSON_EXISTS", Map.of("TRUE", "TRUE", "FALSE", "FALSE", "UNKNOWN", "NULL"));

    private static final Set<String> CLAUSES =
            Set.of("RETURNING", "WITH", "WITHOUT", "KEEP", "OMIT", "PASSING", "DEFAULT");
    private static final Set<String> BEFORE_ON = Set.of("NULL", "ERROR", "EMPTY", "TRUE", "FALSE", "UNKNOWN");

    private final Tokens in;
    private final List<Token> out;

    private JsonSyntax(Tokens in, List<Token> out) {
        this.in = in;
        this.out = out;
    }

    /** Rewrites a call or an IS JSON, if one comes next. */
    static boolean rewrite(Tokens in, List<Token> out) {
        int start = in.place();
        if (in.peek().is("IS") && in.acceptAny("IS JSON", "IS NOT JSON")) {
            in.acceptAny("VALUE", "SCALAR", "ARRAY", "OBJECT");
            out.addAll(in.since(start));
            return true;
        } else if (FUNCTIONS.contains(in.peek().spelling()) && in.peek(1).is("(")) {
            new JsonSyntax(in, out).call(in.next());
            return true;
        } else if (BUILDERS.contains(in.peek().spelling()) && in.peek(1).is("(")) {
            new JsonSyntax(in, out).builder(in.next());
            return true;
        }
        return false;
    }

    /** A colon or VALUE after a key becomes a comma. */
    private void builder(Token name) {
        out.add(name.naming(name.spelling()));
        out.add(in.next());
        for (boolean more = !in.sees(")"); more; ) {
            int start = in.place();
            expression(
                    () -> in.sees(",") || in.sees(":") || (in.sees("VALUE") && in.place() > start && followsValue()),
                    "a value");
            more = in.acceptAny(",", ":", "VALUE");
            write(more ? "," : "");
        }
        out.add(in.next());
    }

    private boolean followsValue() {
        return !in.peek(-1).is(".") && !Keywords.awaitsValue(in.peek(-1));
    }

    private void call(Token name) {
        String function = name.spelling();
        out.add(name.naming(function));
        out.add(in.next());
        expression(() -> in.peek().is(",") || in.sees("FORMAT JSON"), "a JSON document");
        in.accept("FORMAT JSON");
        in.expect(",");
        write(",");
        expression(() -> in.peek().is(",") || seesClause(), "a JSON path");
        if (!function.equals("JSON_EXISTS")) {
            if (in.accept("RETURNING")) {
                write(", 'RETURNING', CAST(NULL AS");
                out.addAll(Dialect.standardType(in.type()));
                write(")");
            }
            if (function.equals("JSON_QUERY")) {
                wrapper();
            }
        }
        if (in.sees("PASSING") || in.sees("OMIT QUOTES")) {
            throw in.unsupported(in.sees("PASSING") ? "PASSING" : "OMIT QUOTES, which ->> does,");
        }
        List<String> events = function.equals("JSON_EXISTS") ? List.of("ERROR") : List.of("EMPTY", "ERROR");
        while (!events.isEmpty() && !in.sees(")")) {
            events = events.subList(events.indexOf(fallback(function, events)) + 1, events.size());
        }
        in.expect(")");
        write(")");
    }

    /** A path leads to one value at most, which a conditional wrapper leaves as it is. */
    private void wrapper() {
        boolean never = in.acceptAny("WITHOUT", "WITH CONDITIONAL");
        if (never || in.acceptAny("WITH UNCONDITIONAL", "WITH")) {
            in.accept("ARRAY");
            in.expect("WRAPPER");
            write(never ? "" : ", 'WRAPPER'");
        }
        in.acceptAny("KEEP QUOTES ON SCALAR STRING", "KEEP QUOTES");
    }

    /** Returns which of the events it is for. */
    private String fallback(String function, List<String> events) {
        boolean raises = in.accept("ERROR");
        if (!raises) {
            write(", 'DEFAULT',");
            fallbackValue(function);
        }
        for (String event : events) {
            if (in.accept("ON " + event)) {
                write(raises ? ", 'ERROR ON " + event + "'" : ", '" + event + "'");
                return event;
            }
        }
        throw in.expected("ON " + String.join(" or ON ", events));
    }

    private void fallbackValue(String function) {
        if (!function.equals("JSON_EXISTS") && in.accept("DEFAULT")) {
            expression(() -> in.peek().is("ON") || in.peek().is(","), "a value");
            return;
        }
        for (Map.Entry<String, String> each :
                requireNonNull(FALLBACKS.get(function)).entrySet()) {
            if (in.sees(each.getKey() + " ON")) {
                in.expect(each.getKey());
                write(each.getValue());
                return;
            }
        }
        throw in.expected(") or a clause such as ERROR ON ERROR");
    }

    private boolean seesClause() {
        String word = in.peek().spelling();
        return followsValue()
                && (CLAUSES.contains(word)
                        || (BEFORE_ON.contains(word)
                                && (in.peek(1).is("ON") || in.peek(2).is("ON"))));
    }

    private void expression(BooleanSupplier stop, String what) {
        List<Token> rewritten = Dialect.rewrite(in.source, in.until(stop, what));
        out.addAll(rewritten.subList(0, rewritten.size() - 1));
    }

    private void write(String sql) {
        out.addAll(in.peek(-1).standIns(sql));
    }
}
