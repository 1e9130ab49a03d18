/** The encodings of a chunk's values, each of which gives one value without decoding its neighbours. Internal to Basalt. */
@NullMarked
package dev.basalt.columnar.encoding;

import org.jspecify.annotations.NullMarked;
