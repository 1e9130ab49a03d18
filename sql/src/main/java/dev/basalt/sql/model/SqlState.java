package dev.basalt.sql.model;

/** The kinds of failure, with the SQLSTATE codes that PostgreSQL gives them. */
public enum SqlState {
    WRONG_PARAMETERS("07001"),
    CLOSED("08003"),
    NOT_SUPPORTED("0A000"),
    MORE_THAN_ONE_ROW("21000"),
    BAD_VALUE("22000"),
    NULL_VIOLATION("23502"),
    DUPLICATE_KEY("23505"),
    IN_TRANSACTION("25001"),
    READ_ONLY("25006"),
    CONFLICT("40001"),
    INVALID("42000"),
    SYNTAX("42601"),
    UNKNOWN_COLUMN("42703"),
    UNKNOWN_TABLE("42P01"),
    DUPLICATE_TABLE("42P07"),
    OUT_OF_MEMORY("53200"),
    LIMIT("54000"),
    CANCELLED("57014"),
    STORAGE("58030"),
    INTERNAL("XX000");

    private final String code;

    SqlState(String code) {
        this.code = code;
    }

    public String code() {
        return code;
    }
}
