package dev.basalt.sql.statement;

import dev.basalt.Basalt;
import dev.basalt.bulk.load.RefusedRow;
import dev.basalt.bulk.load.RowNumbers;
import dev.basalt.bulk.load.TableLoad;
import dev.basalt.core.row.RowFormat;
import dev.basalt.model.ColumnType;
import dev.basalt.model.Limits;
import dev.basalt.model.Schema;
import dev.basalt.query.plan.Execution;
import dev.basalt.query.plan.Plan;
import dev.basalt.scan.BatchCursor;
import dev.basalt.scan.ColumnBatch;
import dev.basalt.scan.ColumnVector;
import dev.basalt.sql.model.SqlState;
import dev.basalt.sql.model.StatementException;
import dev.basalt.sql.rows.Workspace;
import dev.basalt.store.Ingestion;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** Makes a table with a query's rows in it. They go straight into its files, and nothing shows until all are there. */
final class Filling implements BatchCursor {
    private final String table;
    private final Schema schema;
    private final BatchCursor rows;
    private final ColumnVector numbers = new ColumnVector(ColumnType.LONG);
    private long count;

    private Filling(String table, Schema schema, BatchCursor rows) {
        this.table = table;
        this.schema = schema;
        this.rows = rows;
    }

    /** The query has the schema's columns, less the row number. Gives the count of rows. */
    static long create(Basalt store, String table, Schema schema, Plan query, Workspace workspace) {
        TableLoad.Keying keying = RowNumbers.areKeyOf(schema) ? TableLoad.Keying.NUMBERED : TableLoad.Keying.DISTINCT;
        try (Ingestion ingestion = new Ingestion(store.engine(), table, RowFormat.of(schema), Ingestion.Mode.NEW);
                Execution.Output rows = workspace.execution().open(Assign.columns(query, RowNumbers.visible(schema)))) {
            Filling filling = new Filling(table, schema, rows);
            new TableLoad(store.engine(), table, ingestion, keying, workspace.cancellation()::check)
                    .stage(filling, false);
            ingestion.commit(workspace.cancellation()::check);
            return filling.count;
        } catch (RefusedRow refused) {
            throw switch (refused.why()) {
                case RefusedRow.Repeats repeats ->
                    Writes.duplicate(table, repeats.key().toArray());
                case RefusedRow.InTable taken ->
                    Writes.duplicate(table, taken.key().toArray());
                case RefusedRow.TooLarge large -> large.limit();
            };
        }
    }

    @Override
    public @Nullable ColumnBatch next() {
        ColumnBatch given = rows.next();
        if (given == null) {
            return null;
        }
        ColumnVector[] vectors = new ColumnVector[schema.columns().size()];
        for (int i = 0; i < vectors.length; i++) {
            vectors[i] = i < given.width() ? given.column(i) : numbers;
            if (!schema.columns().get(i).nullable() && vectors[i].hasNulls()) {
                throw Writes.nullIn(table, schema.columns().get(i));
            }
            // A query's decimals may have more digits than a table holds.
            for (int row = 0; vectors[i].type().equals(ColumnType.DECIMAL) && row < given.size(); row++) {
                if (vectors[i].get(row) instanceof BigDecimal number && number.precision() > Limits.DECIMAL_DIGITS) {
                    throw new StatementException(
                            SqlState.OUT_OF_RANGE,
                            "column " + schema.columns().get(i).name() + " cannot hold " + number);
                }
            }
        }
        for (int row = 0; row < given.size(); row++) {
            numbers.longs()[row] = ++count;
        }
        ColumnBatch batch = new ColumnBatch(vectors);
        batch.setSize(given.size());
        return batch;
    }
}
