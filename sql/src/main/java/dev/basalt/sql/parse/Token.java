package dev.basalt.sql.parse;

import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * A piece of a statement.
 *
 * @param text as it was written, quotes included
 * @param start its offset in the whole text, or that of the token that it stands in for
 */
public record Token(Kind kind, String text, int start) {
    /** The sorts of token. */
    public enum Kind {
        WORD,
        QUOTED_NAME,
        STRING,
        NUMBER,
        SYMBOL,
        /** A string, quoted name or comment that the text ends within. */
        UNCLOSED,
        END
    }

    public int end() {
        return start + text.length();
    }

    /** Whether this is the given symbol, or the given word in any case. */
    public boolean is(String spelling) {
        return (kind == Kind.WORD || kind == Kind.SYMBOL) && text.equalsIgnoreCase(spelling);
    }

    /** A word in capitals, a symbol as it is, and otherwise nothing. */
    String spelling() {
        return kind == Kind.WORD || kind == Kind.SYMBOL ? text.toUpperCase(Locale.ROOT) : "";
    }

    public boolean isName() {
        return kind == Kind.WORD || kind == Kind.QUOTED_NAME;
    }

    /** Whether it is a string in plain single quotes. */
    public boolean isPlainString() {
        return kind == Kind.STRING && text.charAt(0) == '\'';
    }

    /** A name or a plain string, without its quotes. */
    public String value() {
        if (kind != Kind.QUOTED_NAME && kind != Kind.STRING) {
            return text;
        }
        String quote = text.substring(0, 1);
        return text.substring(1, text.length() - 1).replace(quote + quote, quote);
    }

    /** The one of {@code names} that this name means: the same exactly or, unless it is quoted, in any case. */
    public Optional<String> among(Collection<String> names) {
        String name = value();
        if (names.contains(name)) {
            return Optional.of(name);
        }
        List<String> alike = names.stream()
                .filter(other -> kind == Kind.WORD && other.equalsIgnoreCase(name))
                .toList();
        return alike.size() == 1 ? Optional.of(alike.getFirst()) : Optional.empty();
    }

    /** The tokens of some SQL, at this token's position. */
    public List<Token> standIns(String sql) {
        return Lexer.tokens(sql).stream()
                .filter(token -> token.kind != Kind.END)
                .map(token -> new Token(token.kind, token.text, start))
                .toList();
    }

    /** A quoted name at this token's position. */
    public Token naming(String name) {
        return new Token(Kind.QUOTED_NAME, '"' + name.replace("\"", "\"\"") + '"', start);
    }
}
