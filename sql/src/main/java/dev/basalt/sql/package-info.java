/** SQL and JDBC. */
@NullMarked
package dev.basalt.sql;

import org.jspecify.annotations.NullMarked;
