package dev.basalt.model;

/** The named store, table, tag or index does not exist. */
public final class NotFoundException extends BasaltException {
    public NotFoundException(String message) {
        super(message, null);
    }
}
