package dev.basalt.scan;

import java.util.List;

/**
 * What statistics say of some rows, which is enough for their count, min and max.
 *
 * @param extremes two rows: each column's least value and its greatest, or nulls if it has no value
 * @param nulls for each column, how many of the rows are null
 */
public record Outline(int rows, ColumnBatch extremes, List<Integer> nulls) {}
