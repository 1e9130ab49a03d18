package dev.basalt.sql.parse;

import dev.basalt.sql.parse.Token.Kind;
import java.util.ArrayList;
import java.util.List;

/** Cuts text into tokens, and drops spaces and comments. It refuses nothing. */
public final class Lexer {
    private static final List<String> LONG_SYMBOLS =
            List.of("->>", "->", "<<", "::", "<=", ">=", "<>", "!=", "||", "==");

    private final String text;
    private int at;

    private Lexer(String text) {
        this.text = text;
    }

    /** The last token is the end. */
    public static List<Token> tokens(String text) {
        Lexer lexer = new Lexer(text);
        List<Token> tokens = new ArrayList<>();
        while (lexer.at < text.length()) {
            lexer.read(tokens);
        }
        tokens.add(
                new Token(Kind.END, "", tokens.isEmpty() ? 0 : tokens.getLast().end()));
        return tokens;
    }

    static int endOfToken(String text, int start) {
        Lexer lexer = new Lexer(text);
        lexer.at = start;
        if (start < text.length()) {
            lexer.readToken(text.charAt(start));
        }
        return lexer.at;
    }

    private void read(List<Token> tokens) {
        int start = at;
        char first = text.charAt(at);
        if (Character.isWhitespace(first) || Character.isSpaceChar(first) || first == '\uFEFF') {
            at++;
        } else if (text.startsWith("--", at)) {
            while (at < text.length() && peek(0) != '\n' && peek(0) != '\r') {
                at++;
            }
        } else if (text.startsWith("/*", at)) {
            if (!skipComment()) {
                tokens.add(new Token(Kind.UNCLOSED, text.substring(start), start));
            }
        } else {
            Kind kind = readToken(first);
            tokens.add(new Token(kind, text.substring(start, at), start));
        }
    }

    private Kind readToken(char first) {
        if (first == '\'' || first == '"') {
            return quoted(first, false);
        } else if (peek(1) == '\'' && "eExX".indexOf(first) >= 0) {
            at++;
            return quoted('\'', first == 'e' || first == 'E');
        } else if (isDigit(first) || (first == '.' && isDigit(peek(1)))) {
            return number();
        } else if (first == '_' || Character.isLetter(text.codePointAt(at))) {
            while (at < text.length() && (peek(0) == '$' || Character.isUnicodeIdentifierPart(text.codePointAt(at)))) {
                at = text.offsetByCodePoints(at, 1);
            }
            return Kind.WORD;
        }
        for (String symbol : LONG_SYMBOLS) {
            if (text.startsWith(symbol, at)) {
                at += symbol.length();
                return Kind.SYMBOL;
            }
        }
        at = text.offsetByCodePoints(at, 1);
        return Kind.SYMBOL;
    }

    /** Comments nest, as in PostgreSQL. */
    private boolean skipComment() {
        int depth = 0;
        do {
            int change = text.startsWith("/*", at) ? 1 : text.startsWith("*/", at) ? -1 : 0;
            depth += change;
            at += change == 0 ? 1 : 2;
        } while (depth > 0 && at < text.length());
        return depth == 0;
    }

    private Kind quoted(char quote, boolean escapes) {
        for (at++; at < text.length(); at++) {
            if ((escapes && peek(0) == '\\') || (peek(0) == quote && peek(1) == quote)) {
                at++;
            } else if (peek(0) == quote) {
                at++;
                return quote == '"' ? Kind.QUOTED_NAME : Kind.STRING;
            }
        }
        at = text.length();
        return Kind.UNCLOSED;
    }

    private Kind number() {
        skipDigits();
        if (peek(0) == '.') {
            at++;
            skipDigits();
        }
        int sign = peek(1) == '+' || peek(1) == '-' ? 1 : 0;
        if ((peek(0) == 'e' || peek(0) == 'E') && isDigit(peek(1 + sign))) {
            at += 1 + sign;
            skipDigits();
        }
        return Kind.NUMBER;
    }

    private void skipDigits() {
        while (isDigit(peek(0))) {
            at++;
        }
    }

    private char peek(int ahead) {
        return at + ahead < text.length() ? text.charAt(at + ahead) : 0;
    }

    private static boolean isDigit(char c) {
        return c >= '0' && c <= '9';
    }
}
