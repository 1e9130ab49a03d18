package dev.basalt.query.rows;

/** One column to sort by. NaN is above every other number, the two zeros are equal, and text goes by code point. */
public record SortKey(int column, boolean descending, boolean nullsFirst) {}
