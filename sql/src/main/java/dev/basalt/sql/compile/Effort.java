package dev.basalt.sql.compile;

import dev.basalt.sql.model.SqlState;
import dev.basalt.sql.model.StatementException;

/**
 * Bounds the work of planning, which cannot be cancelled. A short text can stand for a huge query, as when each common
 * table reads the one before it twice.
 */
final class Effort {
    private static final long STEPS_FOR_ANY_QUERY = 300_000;
    private static final long STEPS_A_TOKEN = 100;
    private static final long STEPS_A_BLOCK = 100;

    private long left;

    Effort(int tokens) {
        left = STEPS_FOR_ANY_QUERY + STEPS_A_TOKEN * tokens;
    }

    /** For one expression. */
    void step() {
        spend(1);
    }

    /** For one SELECT or set operation. */
    void block() {
        spend(STEPS_A_BLOCK);
    }

    private void spend(long steps) {
        left -= steps;
        if (left < 0) {
            throw new StatementException(SqlState.LIMIT, "the query is too complex to plan");
        }
    }
}
