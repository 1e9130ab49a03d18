package dev.basalt.store;

import dev.basalt.compaction.Heat;
import dev.basalt.compaction.Tree;
import dev.basalt.core.row.RowFormat;

/** One table in one view: what it is, and its files. {@code heat} is the same object in every view. */
public record TableState(TableDefinition definition, Tree tree, Heat heat) {
    public int id() {
        return definition.id();
    }

    public RowFormat format() {
        return definition.format();
    }

    TableState withTree(Tree changed) {
        return new TableState(definition, changed, heat);
    }
}
