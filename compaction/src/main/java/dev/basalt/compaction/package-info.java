/** The shape of a table's runs, and the plans that merge and cool them. Internal to Basalt. */
@NullMarked
package dev.basalt.compaction;

import org.jspecify.annotations.NullMarked;
