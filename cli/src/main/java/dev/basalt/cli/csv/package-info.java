/** Reads CSV as people save it, and chooses column types that change no value. */
@NullMarked
package dev.basalt.cli.csv;

import org.jspecify.annotations.NullMarked;
