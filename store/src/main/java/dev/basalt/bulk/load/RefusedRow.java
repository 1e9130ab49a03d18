package dev.basalt.bulk.load;

import dev.basalt.model.LimitException;
import java.util.List;

/** A load cannot take a row. Rows count from 0 in the order that they were given. */
public final class RefusedRow extends RuntimeException {
    /** What is wrong with it. */
    public sealed interface Why {}

    public record Repeats(List<Object> key, long earlierRow) implements Why {}

    public record InTable(List<Object> key) implements Why {}

    public record TooLarge(LimitException limit) implements Why {}

    private final long row;
    private final transient Why why;

    RefusedRow(long row, Why why) {
        super("row " + (row + 1) + ": " + why);
        this.row = row;
        this.why = why;
    }

    public long row() {
        return row;
    }

    public Why why() {
        return why;
    }
}
