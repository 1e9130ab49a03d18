/** Analytical scans: a table's rows as batches of column vectors. */
@NullMarked
package dev.basalt.scan;

import org.jspecify.annotations.NullMarked;
