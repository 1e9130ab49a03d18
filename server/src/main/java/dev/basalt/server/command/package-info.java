/** What each command does, and the state of one client. */
@NullMarked
package dev.basalt.server.command;

import org.jspecify.annotations.NullMarked;
