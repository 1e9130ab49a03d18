/** The embedded API. Start at {@link dev.basalt.Basalt}. */
@NullMarked
package dev.basalt;

import org.jspecify.annotations.NullMarked;
