package dev.basalt.model;

/** An expression has no value for the data that it was given. Nothing was changed. */
public final class DataException extends BasaltException {
    private static final int QUOTED_CHARACTERS = 60;

    private final String sqlState;

    private DataException(String sqlState, String message) {
        super(message, null);
        this.sqlState = sqlState;
    }

    public static DataException divisionByZero() {
        return new DataException("22012", "division by zero");
    }

    public static DataException outOfRange(ColumnType type) {
        return new DataException(
                switch (type.kind()) {
                    case DATE, TIMESTAMP, INSTANT -> "22008";
                    default -> "22003";
                },
                "a value is out of range for type " + type);
    }

    /** Text that spells no value of a type. */
    public static DataException malformed(String text, ColumnType type) {
        String start = text.length() > QUOTED_CHARACTERS ? text.substring(0, QUOTED_CHARACTERS) + "..." : text;
        return new DataException("22P02", "'" + start + "' is not a valid " + type);
    }

    public static DataException invalidArgument(String message) {
        return new DataException("22023", message);
    }

    /** The five-character code by which SQL knows this error. */
    public String sqlState() {
        return sqlState;
    }
}
