/** Checks a CSV file against the table that it is to become, then writes it. */
@NullMarked
package dev.basalt.cli.load;

import org.jspecify.annotations.NullMarked;
