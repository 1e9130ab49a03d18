/** From relational algebra to a plan for one execution, with its parameters and tables in hand. */
@NullMarked
package dev.basalt.sql.translate;

import org.jspecify.annotations.NullMarked;
