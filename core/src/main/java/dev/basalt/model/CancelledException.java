package dev.basalt.model;

/** A query was stopped, by its caller or by its time-out. */
public final class CancelledException extends BasaltException {
    public CancelledException(String message) {
        super(message, null);
    }
}
