/** SQL's types, operators and functions, and their translation from Calcite's row expressions. */
@NullMarked
package dev.basalt.sql.expr;

import org.jspecify.annotations.NullMarked;
