/** Rows that a query holds in memory: their account, their storage and their order. */
@NullMarked
package dev.basalt.query.rows;

import org.jspecify.annotations.NullMarked;
