/** What a store says about itself: statistics, layout, and the outcome of verifying and repairing. */
@NullMarked
package dev.basalt.report;

import org.jspecify.annotations.NullMarked;
