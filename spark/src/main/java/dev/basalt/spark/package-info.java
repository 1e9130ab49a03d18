/** Basalt as a source and a sink for Apache Spark. */
@NullMarked
package dev.basalt.spark;

import org.jspecify.annotations.NullMarked;
