/** Avro container files. */
@NullMarked
package dev.basalt.formats.avro;

import org.jspecify.annotations.NullMarked;
