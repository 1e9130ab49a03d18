/** Moves whole tables between column batches and sorted files. It is public only for the other modules of Basalt. */
@NullMarked
package dev.basalt.bulk.load;

import org.jspecify.annotations.NullMarked;
