/** The formats, the options for reading and writing them, and their errors. */
@NullMarked
package dev.basalt.formats.model;

import org.jspecify.annotations.NullMarked;
