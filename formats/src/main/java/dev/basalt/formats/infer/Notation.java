package dev.basalt.formats.infer;

import dev.basalt.formats.model.ReadOptions;

/**
 * How a column writes its numbers and dates. It keeps to one way.
 *
 * @param mark what stands before a fraction
 * @param dayFirst whether 04/05/2024 is in May
 * @param shortYears whether a year may have two digits
 */
record Notation(char mark, boolean dayFirst, boolean shortYears) {
    /** What the options say, and otherwise a point and the day first. */
    static Notation usual(ReadOptions options) {
        return new Notation(
                options.decimalMark() == ReadOptions.DecimalMark.COMMA ? ',' : '.',
                options.dateOrder() != ReadOptions.DateOrder.MDY,
                options.dateOrder() != null);
    }
}
