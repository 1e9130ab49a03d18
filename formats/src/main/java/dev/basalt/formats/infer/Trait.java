package dev.basalt.formats.infer;

import java.util.List;

/** What a cell can show about its column. The first six are its family, and a typed column has one family. */
enum Trait {
    NUMBER,
    BOOLEAN,
    LOCAL_TIME,
    ZONED_TIME,
    WORD,
    NESTED,

    /** A word such as NA, or a blank. */
    NULL_WORD,
    NAN,
    INFINITY,
    /** A value with no quotes. */
    BARE,
    /** A value in quotes that only serve to mark it as text. */
    MARKED_AS_TEXT,

    /** No number if a point marks fractions. */
    NOT_POINT,
    NOT_COMMA,
    /** A number under either mark, but not the same one: 1,234. */
    MARK_MATTERS,
    /** Fits the type that is given only if a comma marks fractions: 1.250 for a long. */
    MISFIT_WITH_POINT,
    MISFIT_WITH_COMMA,
    /** 007. */
    LEADING_ZERO,
    /** 12E3, a code more often than a number unless it stands among fractions. */
    BARE_EXPONENT,
    /** A whole number with a plus sign, as a telephone number has. */
    PLUS,
    NEGATIVE,
    /** (3) or 3-, a mark or a grade unless it stands among fractions. */
    ACCOUNTING,

    NOT_DAY_FIRST,
    NOT_MONTH_FIRST,
    ORDER_MATTERS,
    SHORT_YEAR,
    CLOCK,
    NANOSECONDS,
    /** A year that no column of nanoseconds holds. */
    FAR_YEAR;

    static final List<Trait> FAMILIES = List.of(NUMBER, BOOLEAN, LOCAL_TIME, ZONED_TIME, WORD, NESTED);
    static final int COUNT = values().length;
}
