/** SSTables: sorted, immutable row files that are mapped and searched in place. Internal to Basalt. */
@NullMarked
package dev.basalt.sstable;

import org.jspecify.annotations.NullMarked;
