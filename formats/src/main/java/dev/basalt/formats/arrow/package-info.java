/** Arrow IPC files and streams, and query results as Arrow vectors. */
@NullMarked
package dev.basalt.formats.arrow;

import org.jspecify.annotations.NullMarked;
