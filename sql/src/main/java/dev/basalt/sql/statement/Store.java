package dev.basalt.sql.statement;

import dev.basalt.Basalt;
import dev.basalt.Batch;
import dev.basalt.sql.table.RowIds;
import java.util.function.Consumer;

/**
 * Where a statement's changes go.
 *
 * @param writer that of its transaction
 */
public record Store(Basalt basalt, RowIds rowIds, Consumer<Batch> writer) {}
