/** Redis's strings and hashes, kept in ordinary tables. */
@NullMarked
package dev.basalt.server.keyspace;

import org.jspecify.annotations.NullMarked;
