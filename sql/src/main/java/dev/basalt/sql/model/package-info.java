/** The values that the parts of the SQL layer share with its users: errors and descriptions. */
@NullMarked
package dev.basalt.sql.model;

import org.jspecify.annotations.NullMarked;
