/** From tokens to relational algebra, through Calcite's parser, validator and Hep planner. */
@NullMarked
package dev.basalt.sql.compile;

import org.jspecify.annotations.NullMarked;
