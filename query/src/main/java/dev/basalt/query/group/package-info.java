/** Grouping, and the accumulators behind each aggregate. */
@NullMarked
package dev.basalt.query.group;

import org.jspecify.annotations.NullMarked;
