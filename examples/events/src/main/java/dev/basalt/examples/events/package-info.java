/** Events written by a Redis client and queried by field. */
@NullMarked
package dev.basalt.examples.events;

import org.jspecify.annotations.NullMarked;
