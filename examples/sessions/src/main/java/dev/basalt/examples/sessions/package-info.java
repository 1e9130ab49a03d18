/** A session store with expiry. */
@NullMarked
package dev.basalt.examples.sessions;

import org.jspecify.annotations.NullMarked;
