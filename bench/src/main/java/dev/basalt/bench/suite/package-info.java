/** The workloads, each written once for every side. */
@NullMarked
package dev.basalt.bench.suite;

import org.jspecify.annotations.NullMarked;
