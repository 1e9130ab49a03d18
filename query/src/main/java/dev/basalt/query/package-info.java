/** Filters, grouping and aggregates over column scans. Start at {@link dev.basalt.query.Query}. */
@NullMarked
package dev.basalt.query;

import org.jspecify.annotations.NullMarked;
