/** Writes and reads sorted files with no store open. */
@NullMarked
package dev.basalt.bulk;

import org.jspecify.annotations.NullMarked;
