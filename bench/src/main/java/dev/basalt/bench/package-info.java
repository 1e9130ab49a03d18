/** The benchmark command, and the JVM that it starts for each trial. */
@NullMarked
package dev.basalt.bench;

import org.jspecify.annotations.NullMarked;
