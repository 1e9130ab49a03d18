package dev.basalt.formats.spi;

import dev.basalt.model.ColumnType;

/** A column of a file. */
public record Field(String name, ColumnType type) {}
