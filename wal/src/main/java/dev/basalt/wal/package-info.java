/** The write-ahead log: {@link WriteAheadLog} writes it and {@link LogReplay} reads it. See docs/formats/log.md. */
@NullMarked
package dev.basalt.wal;

import org.jspecify.annotations.NullMarked;
