/** The JDBC driver, and a data source over a store that is already open. */
@NullMarked
package dev.basalt.sql.jdbc;

import org.jspecify.annotations.NullMarked;
