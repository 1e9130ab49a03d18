/** Recent writes, sorted in memory, with every version. One writer at a time; readers take no lock. Internal to Basalt. */
@NullMarked
package dev.basalt.memtable;

import org.jspecify.annotations.NullMarked;
