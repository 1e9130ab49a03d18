package dev.basalt.model;

/** Something that a transaction read was changed before it committed. None of its writes were applied. */
public final class ConflictException extends BasaltException {
    public ConflictException(String message) {
        super(message, null);
    }
}
