/** The {@code basalt} command: one class for each subcommand, and what they share. */
@NullMarked
package dev.basalt.cli;

import org.jspecify.annotations.NullMarked;
