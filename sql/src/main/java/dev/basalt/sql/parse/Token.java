package dev.basalt.sql.parse;

import java.util.Locale;

/**
 * A piece of a statement.
 *
 * @param text as it was written, quotes included
 * @param start its offset in the whole text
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
}
