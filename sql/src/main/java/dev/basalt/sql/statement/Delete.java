package dev.basalt.sql.statement;

import static java.util.Objects.requireNonNull;

import dev.basalt.model.ColumnType;
import dev.basalt.model.Filter;
import dev.basalt.model.KeyRange;
import dev.basalt.query.group.Measure;
import dev.basalt.query.plan.Plan;
import dev.basalt.sql.compile.CompiledQuery;
import dev.basalt.sql.parse.Syntax;
import dev.basalt.sql.rows.RowReader;
import dev.basalt.sql.table.StoredTable;
import dev.basalt.sql.translate.Step;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** DELETE and TRUNCATE. */
final class Delete implements Command.Change {
    private final String table;
    private final boolean joins;
    /** Null to delete every row, which takes one write. */
    private final @Nullable CompiledQuery keys;

    Delete(Names names, Syntax.Delete delete) {
        StoredTable stored = names.table(delete.target().table());
        table = stored.name();
        joins = !delete.selection().from().isEmpty();
        keys = !joins && delete.selection().where().isEmpty()
                ? null
                : names.compile(new QueryBuilder(delete.target().table())
                        .key(delete.target(), stored.schema().key())
                        .from(delete.target())
                        .selecting(delete.selection())
                        .build());
    }

    @Override
    public Map<Integer, ColumnType> parameterTypes() {
        return keys == null ? Map.of() : keys.parameterTypes();
    }

    @Override
    public List<Step> plans(Run run, List<? extends @Nullable Object> parameters) {
        return keys == null
                ? List.of(Step.heading("Delete all of " + table, List.of()))
                : List.of(Step.heading("Delete from " + table, run.plans(keys, parameters)));
    }

    @Override
    public long[] apply(Run run, Store store, List<? extends List<? extends @Nullable Object>> parameters) {
        return parameters.stream()
                .mapToLong(each -> {
                    try (Writes writes = new Writes(run.tables().get(table), run.workspace())) {
                        long count = keys == null
                                ? deleteAll(run, writes)
                                : delete(run, run.plans(keys, each).getFirst(), writes);
                        writes.applyTo(store);
                        return count;
                    }
                })
                .toArray();
    }

    private long delete(Run run, Step step, Writes writes) {
        Set<ByteBuffer> seen = new HashSet<>();
        long count = 0;
        try (RowReader rows = run.workspace().read(step.plan())) {
            for (var key = rows.next(); key != null; key = rows.next()) {
                Object[] values = Writes.wholeKey(key, 0);
                if (!joins || seen.add(writes.identity(values))) {
                    writes.delete(values);
                    count++;
                }
            }
        }
        return count;
    }

    private static long deleteAll(Run run, Writes writes) {
        Plan all = new Plan.Scan(writes.table.source(), List.of(), Filter.all(), KeyRange.all());
        Plan count = new Plan.Group(all, List.of(), List.of(new Measure(Measure.Kind.COUNT, Measure.ROWS, false)));
        writes.deleteAll();
        try (RowReader rows = run.workspace().read(count)) {
            return (Long) requireNonNull(requireNonNull(rows.next())[0]);
        }
    }
}
