package dev.basalt.sql;

import java.math.BigDecimal;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * A query with only one right answer.
 *
 * @param mergesZeros whether 0.0 and -0.0 meet as equals, so that either may stand for both
 */
record Query(String sql, boolean ordered, boolean mergesZeros) {
    private static final Pattern KEY_BOUND = Pattern.compile("(?<=\\.(?:id|shard) (?:[<=>]{1,2}|BETWEEN) )-?[0-9.]+");

    Query mergingZeros() {
        return new Query(sql, ordered, true);
    }

    /** With a parameter for each number that a key column is compared with. */
    String parameterized() {
        return KEY_BOUND.matcher(sql).replaceAll("?");
    }

    Object[] parameters() {
        return KEY_BOUND
                .matcher(sql)
                .results()
                .map(MatchResult::group)
                .map(number -> number.contains(".") ? new BigDecimal(number) : (Object) Long.valueOf(number))
                .toArray();
    }
}
