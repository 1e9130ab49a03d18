/** Each kind of statement, checked against the schemas and ready to run. */
@NullMarked
package dev.basalt.sql.statement;

import org.jspecify.annotations.NullMarked;
