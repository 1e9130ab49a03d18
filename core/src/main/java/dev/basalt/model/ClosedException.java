package dev.basalt.model;

/** The store, snapshot, transaction or cursor has been closed. */
public final class ClosedException extends BasaltException {
    public ClosedException(String what) {
        super(what + " is closed", null);
    }
}
