/** From text to syntax trees. */
@NullMarked
package dev.basalt.sql.parse;

import org.jspecify.annotations.NullMarked;
