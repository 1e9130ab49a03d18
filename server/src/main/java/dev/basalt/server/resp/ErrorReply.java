package dev.basalt.server.resp;

/** A refusal. Its message is the whole reply, and begins with a code such as {@code ERR}. */
public final class ErrorReply extends RuntimeException {
    public ErrorReply(String message) {
        super(message, null, false, false);
    }

    public static ErrorReply syntax() {
        return new ErrorReply("ERR syntax error");
    }

    /** The connection cannot go on after this one, since the start of the next request is unknown. */
    static ErrorReply protocol(String detail) {
        return new ErrorReply("ERR Protocol error: " + detail);
    }

    public boolean isOutOfMemory() {
        return text().startsWith("OOM ");
    }

    public String text() {
        return String.valueOf(getMessage());
    }
}
