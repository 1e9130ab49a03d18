/** The methods that JDBC demands and that hold no logic: overloads, fixed answers and refusals. Not API. */
@NullMarked
package dev.basalt.sql.jdbc.boilerplate;

import org.jspecify.annotations.NullMarked;
