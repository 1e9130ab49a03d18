/** Stripe files: sorted rows stored by column, which serve gets and analytical scans alike. Internal to Basalt. */
@NullMarked
package dev.basalt.columnar;

import org.jspecify.annotations.NullMarked;
