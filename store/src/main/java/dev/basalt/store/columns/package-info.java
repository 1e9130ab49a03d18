/** Files and memtables as a column scan reads them: in blocks, masked by newer sources, and with rows turned into columns. */
@NullMarked
package dev.basalt.store.columns;

import org.jspecify.annotations.NullMarked;
