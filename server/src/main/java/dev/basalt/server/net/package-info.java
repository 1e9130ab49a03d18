/** Sockets, and the threads on which commands run. */
@NullMarked
package dev.basalt.server.net;

import org.jspecify.annotations.NullMarked;
