/** Values as text: the one place that reads and prints each type. */
@NullMarked
package dev.basalt.cli.text;

import org.jspecify.annotations.NullMarked;
