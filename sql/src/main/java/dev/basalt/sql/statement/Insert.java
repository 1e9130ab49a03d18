package dev.basalt.sql.statement;

import dev.basalt.model.Column;
import dev.basalt.model.ColumnType;
import dev.basalt.model.Schema;
import dev.basalt.query.plan.Plan;
import dev.basalt.sql.compile.CompiledQuery;
import dev.basalt.sql.model.SqlState;
import dev.basalt.sql.parse.Syntax;
import dev.basalt.sql.parse.Syntax.OnConflict.Action;
import dev.basalt.sql.rows.RowReader;
import dev.basalt.sql.table.RowIds;
import dev.basalt.sql.table.StoredTable;
import dev.basalt.sql.translate.Step;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** INSERT and UPSERT. */
final class Insert implements Command.Change {
    private static final Object[] TAKEN = {};

    private final String table;
    private final Schema schema;
    private final Action action;
    /** The places in the schema of the columns that are given. */
    private final List<Integer> places;

    private final List<Column> columns;
    /** Whether an upsert names only some columns, and keeps the others. */
    private final boolean partial;

    private final @Nullable ValuesList values;
    private final @Nullable CompiledQuery query;
    private final @Nullable ConflictUpdate update;

    Insert(Names names, Syntax.Insert insert) {
        StoredTable stored = names.table(insert.target().table());
        table = stored.name();
        schema = stored.schema();
        action = insert.conflict().action();
        query = insert.rows().isEmpty() ? names.compile(insert.query()) : null;
        int given =
                query == null ? insert.rows().getFirst().size() : query.names().size();
        places = insert.columns().isEmpty()
                ? RowIds.visible(schema).stream()
                        .limit(given)
                        .map(schema.columns()::indexOf)
                        .toList()
                : names.columns(stored, insert.columns());
        columns = places.stream().map(schema.columns()::get).toList();
        if (RowIds.numbers(schema) && columns.contains(schema.key().getFirst())) {
            throw names.error(
                    insert.columns().getFirst(), SqlState.INVALID, RowIds.COLUMN + " cannot be given a value");
        } else if (query != null && given != columns.size()) {
            throw names.error(
                    insert.query().getFirst(),
                    SqlState.SYNTAX,
                    "the query has " + given + " values for " + columns.size() + " columns");
        }
        partial =
                !insert.columns().isEmpty() && columns.size() < schema.columns().size();
        values = query == null ? new ValuesList(names, insert.rows(), columns) : null;
        List<Integer> conflicting = names.columns(stored, insert.conflict().key());
        if (!conflicting.isEmpty()
                && !Set.copyOf(conflicting.stream().map(schema.columns()::get).toList())
                        .equals(Set.copyOf(schema.key()))) {
            throw names.error(
                    insert.conflict().key().getFirst(), SqlState.INVALID, "ON CONFLICT must name the primary key");
        }
        update = action == Action.UPDATE ? new ConflictUpdate(names, stored, insert.target(), insert.conflict()) : null;
    }

    @Override
    public Map<Integer, ColumnType> parameterTypes() {
        Map<Integer, ColumnType> types = new HashMap<>(update == null ? Map.of() : update.parameterTypes());
        types.putAll(values == null ? Map.of() : values.parameterTypes);
        types.putAll(query == null ? Map.of() : query.parameterTypes());
        return types;
    }

    @Override
    public List<Step> plans(Run run, List<? extends @Nullable Object> parameters) {
        return List.of(Step.heading("Insert into " + table, query == null ? List.of() : run.plans(query, parameters)));
    }

    @Override
    public long[] apply(Run run, Store store, List<? extends List<? extends @Nullable Object>> parameters) {
        long[] counts = new long[parameters.size()];
        // Runs that read no table can share their writes.
        int together = values != null && !values.isComputed() ? counts.length : 1;
        for (int start = 0; start < counts.length; start += together) {
            try (Writes writes = new Writes(run.tables().get(table), run.workspace())) {
                Rows rows = new Rows(run, store, writes);
                for (int i = start; i < start + together; i++) {
                    run.workspace().cancellation().check();
                    counts[i] = rows.insert(parameters.get(i));
                }
                writes.applyTo(store);
            }
        }
        return counts;
    }

    /** The rows of one batch of writes. */
    private final class Rows {
        private final Run run;
        private final Writes writes;
        private final @Nullable LongSupplier rowIds;
        /** A row is kept only if a later one may be merged with it. */
        private final Map<ByteBuffer, @Nullable Object[]> written = new HashMap<>();

        private long count;

        Rows(Run run, Store store, Writes writes) {
            this.run = run;
            this.writes = writes;
            this.rowIds = RowIds.numbers(schema) ? store.rowIds().following(store.basalt(), table) : null;
        }

        long insert(List<? extends @Nullable Object> parameters) {
            count = 0;
            if (values != null) {
                values.forEach(run, parameters, given -> add(given, parameters));
            } else if (query != null) {
                Plan plan =
                        Assign.columns(run.plans(query, parameters).getFirst().plan(), columns);
                try (RowReader reader = run.workspace().read(plan)) {
                    for (var given = reader.next(); given != null; given = reader.next()) {
                        add(given, parameters);
                    }
                }
            }
            return count;
        }

        private @Nullable Object[] filled(@Nullable Object[] row, @Nullable Object[] given) {
            for (int i = 0; i < given.length; i++) {
                row[places.get(i)] = given[i];
            }
            return row;
        }

        private void add(@Nullable Object[] given, List<? extends @Nullable Object> parameters) {
            var row = filled(new Object[schema.columns().size()], given);
            if (rowIds != null) {
                row[schema.indexOf(RowIds.COLUMN)] = rowIds.getAsLong();
            }
            if (rowIds != null || (action == Action.REPLACE && !partial)) {
                writes.put(row, null);
                count++;
                return;
            }
            Object[] key = writes.keyOf(row);
            ByteBuffer identity = writes.identity(key);
            var earlier = written.get(identity);
            var stored = earlier != null ? earlier : writes.table.get(key);
            if (stored != null && action == Action.FAIL) {
                throw writes.duplicate(key);
            } else if (stored != null) {
                row = update != null
                        ? update.merge(run, parameters, stored, row)
                        : action == Action.REPLACE ? filled(stored.clone(), given) : null;
            }
            if (row != null) {
                writes.put(row, stored == null ? null : writes.table.hiddenExpiry(key));
                writes.holding.add(key);
                written.put(identity, action == Action.FAIL || action == Action.SKIP ? TAKEN : row);
                count++;
            }
        }
    }
}
