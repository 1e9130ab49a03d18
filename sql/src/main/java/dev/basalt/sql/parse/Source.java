package dev.basalt.sql.parse;

import dev.basalt.sql.model.SqlState;
import dev.basalt.sql.model.StatementException;

/** A statement's text as its author wrote it, in which every error has its position. */
public record Source(String text) {
    private static final int LONGEST_EXCERPT = 40;

    public StatementException error(Token at, SqlState state, String reason) {
        int line = 1;
        int lineStart = 0;
        for (int i = 0; i < at.start(); i++) {
            if (text.charAt(i) == '\n' || (text.charAt(i) == '\r' && !text.startsWith("\n", i + 1))) {
                line++;
                lineStart = i + 1;
            }
        }
        return new StatementException(state, reason, line, at.start() - lineStart + 1, null);
    }

    /** The text from the token at one offset to the token at another, inclusive. */
    public String between(int first, int last) {
        return text.substring(first, Lexer.endOfToken(text, last));
    }

    /** A syntax error at a token. {@code hint} is empty, or says what should have come. */
    public StatementException unexpected(Token at, String hint) {
        String found = between(at.start(), at.start());
        String reason = at.kind() == Token.Kind.END || found.isEmpty()
                ? "the statement ends too soon"
                : "syntax error at " + found.substring(0, Math.min(found.length(), LONGEST_EXCERPT));
        return error(at, SqlState.SYNTAX, hint.isEmpty() ? reason : reason + ": " + hint);
    }
}
