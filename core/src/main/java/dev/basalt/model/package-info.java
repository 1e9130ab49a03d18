/** The value types that the API and every module share: key ranges, schemas, rows, filters, limits and errors. */
@NullMarked
package dev.basalt.model;

import org.jspecify.annotations.NullMarked;
