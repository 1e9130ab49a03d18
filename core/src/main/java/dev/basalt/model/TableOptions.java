package dev.basalt.model;

import static java.util.Objects.requireNonNull;

/**
 * How one table is laid out on disk. Stored with the table; a change applies to the files written after it.
 *
 * @param compressRows whether row files compress their blocks with zstd, which saves disk and slows gets
 */
public record TableOptions(LayoutPolicy layout, boolean compressRows) {
    public static final TableOptions DEFAULTS = new TableOptions(LayoutPolicy.AUTO, false);

    /** Which ranges of a table become column stripes. */
    public enum LayoutPolicy {
        /** Those that have stopped changing, unless they are busy with gets and nobody scans the table by column. */
        AUTO,
        /** None. */
        ROWS,
        /** All, as soon as compaction reaches them. */
        COLUMNS
    }

    public TableOptions {
        requireNonNull(layout);
    }
}
