/** Plans, and the operators that run them over column batches. */
@NullMarked
package dev.basalt.query.plan;

import org.jspecify.annotations.NullMarked;
