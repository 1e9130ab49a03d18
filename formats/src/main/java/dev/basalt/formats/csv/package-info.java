/** CSV and TSV. */
@NullMarked
package dev.basalt.formats.csv;

import org.jspecify.annotations.NullMarked;
