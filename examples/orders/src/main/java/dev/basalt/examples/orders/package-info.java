/** An order service on Spring Boot. */
@NullMarked
package dev.basalt.examples.orders;

import org.jspecify.annotations.NullMarked;
