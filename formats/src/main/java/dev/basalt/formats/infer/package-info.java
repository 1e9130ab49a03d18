/**
 * What the readers of CSV and JSON share. A file is read once: a {@link dev.basalt.formats.infer.Cutter} parts it into
 * chunks of whole records, several threads parse and profile those, and the cells wait in a scratch file, in a form
 * that loses nothing, until the last record has had its say in the columns' types.
 */
@NullMarked
package dev.basalt.formats.infer;

import org.jspecify.annotations.NullMarked;
