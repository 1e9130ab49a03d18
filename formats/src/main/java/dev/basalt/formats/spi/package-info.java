/** What the reader and the writer of each format provide. */
@NullMarked
package dev.basalt.formats.spi;

import org.jspecify.annotations.NullMarked;
