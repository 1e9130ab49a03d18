/** JSON, as an array of objects, and JSON Lines. */
@NullMarked
package dev.basalt.formats.json;

import org.jspecify.annotations.NullMarked;
