package dev.basalt.model;

/** A schema, record, column name or value does not fit the table. Nothing was changed. */
public final class SchemaException extends BasaltException {
    public SchemaException(String message) {
        super(message, null);
    }

    public SchemaException(String message, Throwable cause) {
        super(message, cause);
    }
}
