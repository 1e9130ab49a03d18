/** The TCP server, which speaks the Redis protocol. */
@NullMarked
package dev.basalt.server;

import org.jspecify.annotations.NullMarked;
