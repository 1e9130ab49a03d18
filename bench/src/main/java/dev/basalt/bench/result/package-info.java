/** Measurements, and the table and chart made from them. */
@NullMarked
package dev.basalt.bench.result;

import org.jspecify.annotations.NullMarked;
