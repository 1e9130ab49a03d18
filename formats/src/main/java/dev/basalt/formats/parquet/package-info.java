/** Parquet files, read through Hardwood and written through parquet-java. */
@NullMarked
package dev.basalt.formats.parquet;

import org.jspecify.annotations.NullMarked;
