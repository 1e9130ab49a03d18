/** Byte tables and typed tables alike as rows of columns, as one snapshot or transaction has them. */
@NullMarked
package dev.basalt.sql.table;

import org.jspecify.annotations.NullMarked;
