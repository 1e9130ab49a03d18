/** Operators that work a row at a time, for what the vectorised ones do not do. */
@NullMarked
package dev.basalt.sql.rows;

import org.jspecify.annotations.NullMarked;
