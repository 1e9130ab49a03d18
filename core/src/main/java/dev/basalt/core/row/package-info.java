/** How typed values, keys and rows become bytes. Internal to Basalt. */
@NullMarked
package dev.basalt.core.row;

import org.jspecify.annotations.NullMarked;
