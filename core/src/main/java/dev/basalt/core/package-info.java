/** Entries, and the contracts by which memtables and files give them out. Internal to Basalt. */
@NullMarked
package dev.basalt.core;

import org.jspecify.annotations.NullMarked;
