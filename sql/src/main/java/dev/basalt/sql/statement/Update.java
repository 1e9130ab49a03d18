package dev.basalt.sql.statement;

import static java.util.Objects.requireNonNull;

import dev.basalt.model.ColumnType;
import dev.basalt.query.plan.Plan;
import dev.basalt.sql.compile.CompiledQuery;
import dev.basalt.sql.parse.Syntax;
import dev.basalt.sql.rows.RowReader;
import dev.basalt.sql.table.StoredTable;
import dev.basalt.sql.translate.Step;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** UPDATE. A query finds the new values and the keys, and each row is then fetched and put again. */
final class Update implements Command.Change {
    private final String table;
    private final Assignments assignments;
    private final CompiledQuery query;

    Update(Names names, Syntax.Update update) {
        StoredTable stored = names.table(update.target().table());
        table = stored.name();
        assignments = new Assignments(names, stored, update.assignments());
        QueryBuilder select = new QueryBuilder(update.target().table());
        update.assignments().forEach(each -> select.output(each.value()));
        query = names.compile(select.key(update.target(), stored.schema().key())
                .from(update.target())
                .selecting(update.selection())
                .build());
    }

    @Override
    public Map<Integer, ColumnType> parameterTypes() {
        return assignments.parameterTypes(query);
    }

    @Override
    public List<Step> plans(Run run, List<? extends @Nullable Object> parameters) {
        return List.of(Step.heading("Update " + table, run.plans(query, parameters)));
    }

    @Override
    public long[] apply(Run run, Store store, List<? extends List<? extends @Nullable Object>> parameters) {
        return parameters.stream()
                .mapToLong(each -> {
                    Plan plan = Assign.columns(run.plans(query, each).getFirst().plan(), assignments.columns);
                    try (Writes writes = new Writes(run.tables().get(table), run.workspace());
                            RowReader rows = run.workspace().read(plan)) {
                        long count = update(rows, writes);
                        writes.applyTo(store);
                        return count;
                    }
                })
                .toArray();
    }

    private long update(RowReader rows, Writes writes) {
        @SuppressWarnings("ArrayRecordComponent") // It is never compared.
        record Moved(@Nullable Object[] row, @Nullable Instant expiry) {}
        Set<ByteBuffer> updated = new HashSet<>();
        Set<ByteBuffer> vacated = new HashSet<>();
        List<Moved> moved = new ArrayList<>();
        for (var found = rows.next(); found != null; found = rows.next()) {
            Object[] key = Writes.wholeKey(found, assignments.columns.size());
            ByteBuffer identity = writes.identity(key);
            if (!updated.add(identity)) {
                continue;
            }
            var row = assignments.applied(requireNonNull(writes.table.get(key)), found);
            Instant expiry = writes.table.hiddenExpiry(key);
            if (!assignments.changesKey || writes.identity(writes.keyOf(row)).equals(identity)) {
                writes.put(row, expiry);
            } else {
                writes.delete(key);
                writes.holding.add(row);
                vacated.add(identity);
                moved.add(new Moved(row, expiry));
            }
        }
        // Keys are checked once every row has left its old one, so SET id = id + 1 works.
        Set<ByteBuffer> taken = new HashSet<>();
        for (Moved each : moved) {
            Object[] key = writes.keyOf(each.row);
            ByteBuffer identity = writes.identity(key);
            if (!taken.add(identity) || (!vacated.contains(identity) && writes.table.get(key) != null)) {
                throw Writes.duplicate(table, key);
            }
            writes.put(each.row, each.expiry);
        }
        return updated.size();
    }
}
