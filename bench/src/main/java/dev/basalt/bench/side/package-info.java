/** The stores under test, each behind the same small interfaces. */
@NullMarked
package dev.basalt.bench.side;

import org.jspecify.annotations.NullMarked;
