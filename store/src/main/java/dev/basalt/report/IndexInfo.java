package dev.basalt.report;

import java.util.List;

/** A secondary index. Its name is its own in the whole store. */
public record IndexInfo(String name, String table, List<String> columns, boolean unique) {}
