/** Expressions, worked out a batch at a time. */
@NullMarked
package dev.basalt.query.expr;

import org.jspecify.annotations.NullMarked;
