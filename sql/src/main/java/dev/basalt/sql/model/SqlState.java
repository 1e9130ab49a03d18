package dev.basalt.sql.model;

import dev.basalt.model.DataException;
import java.util.Arrays;

/** The kinds of failure, with the SQLSTATE codes that PostgreSQL gives them. */
public enum SqlState {
    WRONG_PARAMETERS("07001"),
    CLOSED("08003"),
    NOT_SUPPORTED("0A000"),
    MORE_THAN_ONE_ROW("21000"),
    BAD_VALUE("22000"),
    OUT_OF_RANGE("22003"),
    TIME_OUT_OF_RANGE("22008"),
    DIVISION_BY_ZERO("22012"),
    BAD_ARGUMENT("22023"),
    MALFORMED_VALUE("22P02"),
    NULL_VIOLATION("23502"),
    DUPLICATE_KEY("23505"),
    IN_TRANSACTION("25001"),
    READ_ONLY("25006"),
    CONFLICT("40001"),
    INVALID("42000"),
    SYNTAX("42601"),
    UNKNOWN_COLUMN("42703"),
    UNKNOWN_INDEX("42704"),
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

    /** The kind of failure in a value. */
    public static SqlState of(DataException failure) {
        return Arrays.stream(values())
                .filter(state -> state.code.equals(failure.sqlState()))
                .findFirst()
                .orElse(BAD_VALUE);
    }

    public String code() {
        return code;
    }
}
