/** Values as text: the one place that reads and prints each type. */
@NullMarked
package dev.basalt.formats.text;

import org.jspecify.annotations.NullMarked;
