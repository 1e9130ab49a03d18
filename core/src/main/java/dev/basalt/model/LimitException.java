package dev.basalt.model;

/** A request is past one of the {@link Limits}. Nothing was changed. */
public final class LimitException extends BasaltException {
    public LimitException(String message) {
        super(message, null);
    }
}
