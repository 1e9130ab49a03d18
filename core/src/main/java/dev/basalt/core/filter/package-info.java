/** Filters in the form that is pushed down to files, and what else a scan asks of them. Internal to Basalt. */
@NullMarked
package dev.basalt.core.filter;

import org.jspecify.annotations.NullMarked;
