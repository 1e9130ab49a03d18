/** BSON documents laid end to end. */
@NullMarked
package dev.basalt.formats.bson;

import org.jspecify.annotations.NullMarked;
