/** The tight loops of column scans, in plain Java and on the Vector API. Internal to Basalt. */
@NullMarked
package dev.basalt.columnar.kernel;

import org.jspecify.annotations.NullMarked;
