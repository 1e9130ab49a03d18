package dev.basalt.core.filter;

import dev.basalt.model.Column;
import java.util.List;

/**
 * What one column scan asks of every file.
 *
 * @param columns the batch's columns, as the table has them now; a file that lacks one gives nulls for it
 * @param nowMillis rows that expire at or before this instant are left out
 */
public record ScanRequest(List<Column> columns, Predicate predicate, long nowMillis, ScanCounters counters) {}
