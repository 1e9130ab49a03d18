/** Import and export. */
@NullMarked
package dev.basalt.formats;

import org.jspecify.annotations.NullMarked;
