package dev.basalt.model;

/** Two rows would have the same value in a unique index. Nothing was changed. */
public final class DuplicateException extends BasaltException {
    private final String index;

    /** {@code value} names the columns and their values. */
    public DuplicateException(String index, String value) {
        super("unique index " + index + " would have two rows with " + value, null);
        this.index = index;
    }

    public String index() {
        return index;
    }
}
