/** The Redis protocol, versions 2 and 3, and the memory that its requests and replies may take. */
@NullMarked
package dev.basalt.server.resp;

import org.jspecify.annotations.NullMarked;
