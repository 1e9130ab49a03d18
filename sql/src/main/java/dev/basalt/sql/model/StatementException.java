package dev.basalt.sql.model;

import org.jspecify.annotations.Nullable;

/** Any failure of a statement, with a message for its author. A statement that fails has written nothing. */
public final class StatementException extends RuntimeException {
    private final SqlState state;
    private final String reason;
    private final int line;
    private final int column;

    public StatementException(SqlState state, String reason) {
        this(state, reason, 0, 0, null);
    }

    public StatementException(SqlState state, String reason, int line, int column, @Nullable Throwable cause) {
        super(line == 0 ? reason : "line " + line + ", column " + column + ": " + reason, cause);
        this.state = state;
        this.reason = reason;
        this.line = line;
        this.column = column;
    }

    public SqlState state() {
        return state;
    }

    /** The message without its position. */
    public String reason() {
        return reason;
    }

    /** From 1, or 0 when the failure has no place in the text. */
    public int line() {
        return line;
    }

    /** From 1, in Java chars, or 0 when the failure has no place in the text. */
    public int column() {
        return column;
    }
}
