package dev.basalt.sql.parse;

import dev.basalt.sql.model.SqlState;
import dev.basalt.sql.model.StatementException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** A parser's place among tokens. A phrase is words and symbols with spaces between them. */
final class Tokens {
    final Source source;
    private final List<Token> tokens;
    private int at;

    /** The last token is the end. */
    Tokens(Source source, List<Token> tokens) {
        this.source = source;
        this.tokens = tokens;
    }

    Token peek() {
        return peek(0);
    }

    Token peek(int ahead) {
        return tokens.get(Math.min(at + ahead, tokens.size() - 1));
    }

    Token next() {
        Token token = peek();
        at = Math.min(at + 1, tokens.size() - 1);
        return token;
    }

    boolean atEnd() {
        return at == tokens.size() - 1;
    }

    int place() {
        return at;
    }

    void moveTo(int place) {
        at = place;
    }

    /** What has been read since a {@link #place}. */
    List<Token> since(int place) {
        return tokens.subList(place, at);
    }

    boolean sees(String phrase) {
        int place = at;
        boolean seen = accept(phrase);
        at = place;
        return seen;
    }

    boolean accept(String phrase) {
        int ahead = 0;
        for (String word : phrase.split(" ", -1)) {
            if (!peek(ahead++).is(word)) {
                return false;
            }
        }
        at += ahead;
        return true;
    }

    void expect(String phrase) {
        if (!accept(phrase)) {
            throw expected(phrase);
        }
    }

    StatementException expected(String what) {
        return source.unexpected(peek(), "expected " + what);
    }

    StatementException unsupported(String what) {
        return source.error(peek(), SqlState.NOT_SUPPORTED, what + " is not supported");
    }

    Token name() {
        if (!peek().isName()) {
            throw expected("a name");
        }
        return next();
    }

    <T> List<T> commaSeparated(Supplier<T> item) {
        List<T> items = new ArrayList<>();
        do {
            items.add(item.get());
        } while (accept(","));
        return items;
    }

    <T> List<T> parenthesized(Supplier<T> item) {
        expect("(");
        List<T> items = commaSeparated(item);
        expect(")");
        return items;
    }

    /** Reads at least one token, up to the end, a bracket that it did not open, or a stop outside brackets. */
    List<Token> until(BooleanSupplier stop, String what) {
        int start = at;
        for (int depth = 0; !atEnd() && (depth > 0 || !(closes(peek()) || stop.getAsBoolean())); at++) {
            depth += opens(peek()) ? 1 : closes(peek()) ? -1 : 0;
        }
        if (at == start) {
            throw expected(what);
        }
        return since(start);
    }

    static boolean opens(Token token) {
        return token.is("(") || token.is("[");
    }

    static boolean closes(Token token) {
        return token.is(")") || token.is("]");
    }

    /** Reads the name of a type, such as {@code TIMESTAMP(9) WITH TIME ZONE}, without asking whether there is one. */
    List<Token> type() {
        int start = at;
        if (!peek().isName()) {
            throw expected("a type");
        }
        next();
        acceptAny("PRECISION", "VARYING");
        if (peek().is("(")) {
            parenthesized(this::number);
        }
        acceptAny("WITH TIME ZONE", "WITHOUT TIME ZONE", "WITH LOCAL TIME ZONE");
        return since(start);
    }

    private Token number() {
        if (peek().kind() != Token.Kind.NUMBER) {
            throw expected("a number");
        }
        return next();
    }

    boolean acceptAny(String... phrases) {
        for (String phrase : phrases) {
            if (accept(phrase)) {
                return true;
            }
        }
        return false;
    }
}
