/** The grammar of JSON, on bytes. */
@NullMarked
package dev.basalt.core.json;

import org.jspecify.annotations.NullMarked;
