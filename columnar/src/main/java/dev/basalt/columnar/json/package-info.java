/** Takes JSON documents apart into shapes and the values of their paths, and puts them together again. */
@NullMarked
package dev.basalt.columnar.json;

import org.jspecify.annotations.NullMarked;
