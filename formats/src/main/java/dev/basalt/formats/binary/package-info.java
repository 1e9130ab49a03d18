/** What the readers and writers of Parquet, Avro, Arrow and BSON share. */
@NullMarked
package dev.basalt.formats.binary;

import org.jspecify.annotations.NullMarked;
