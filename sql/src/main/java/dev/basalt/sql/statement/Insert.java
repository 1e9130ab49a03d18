package dev.basalt.sql.statement;

import dev.basalt.bulk.load.RowNumbers;
import dev.basalt.model.Column;
import dev.basalt.model.ColumnType;
import dev.basalt.model.Schema;
import dev.basalt.query.plan.Plan;
import dev.basalt.sql.compile.CompiledQuery;
import dev.basalt.sql.model.SqlState;
import dev.basalt.sql.parse.Syntax;
import dev.basalt.sql.parse.Syntax.OnConflict.Action;
import dev.basalt.sql.rows.RowReader;
import dev.basalt.sql.table.StoredTable;
import dev.basalt.sql.translate.Step;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** INSERT and UPSERT. */
final class Insert implements Command.Change {

    private final String table;
    private final Schema schema;
    private final Action action;
    /** The places in the schema of the columns that are given. */
    private final List<Integer> places;

    private final List<Column> columns;
    /** Whether an upsert names only some columns, and keeps the others. */
    private final boolean partial;

    /** The clashes that the action deals with. Any other fails the statement. */
    private final boolean keyResolves;

    private final List<String> resolvingIndexes;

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
                ? RowNumbers.visible(schema).stream()
                        .limit(given)
                        .map(schema.columns()::indexOf)
                        .toList()
                : names.columns(stored, insert.columns());
        columns = places.stream().map(schema.columns()::get).toList();
        if (RowNumbers.areKeyOf(schema) && columns.contains(schema.key().getFirst())) {
            throw names.error(
                    insert.columns().getFirst(), SqlState.INVALID, RowNumbers.COLUMN + " cannot be given a value");
        } else if (query != null && given != columns.size()) {
            throw names.error(
                    insert.query().getFirst(),
                    SqlState.SYNTAX,
                    "the query has " + given + " values for " + columns.size() + " columns");
        }
        partial =
                !insert.columns().isEmpty() && columns.size() < schema.columns().size();
        values = query == null ? new ValuesList(names, insert.rows(), columns) : null;
        Set<Column> named = names.columns(stored, insert.conflict().key()).stream()
                .map(schema.columns()::get)
                .collect(Collectors.toSet());
        boolean namesKey = named.equals(Set.copyOf(schema.key()));
        keyResolves = action != Action.FAIL && (named.isEmpty() || namesKey);
        resolvingIndexes = stored.indexes().stream()
                .filter(index -> index.info().unique() && !namesKey)
                .filter(index -> named.isEmpty() ? action == Action.SKIP : named.equals(Set.copyOf(index.key())))
                .map(index -> index.info().name())
                .toList();
        if (!named.isEmpty() && !namesKey && resolvingIndexes.isEmpty()) {
            throw names.error(
                    insert.conflict().key().getFirst(),
                    SqlState.INVALID,
                    "ON CONFLICT must name the columns of the primary key or of a unique index");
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
        private final Clashes clashes;

        private long count;
        private boolean watched;

        Rows(Run run, Store store, Writes writes) {
            this.run = run;
            this.writes = writes;
            this.clashes = new Clashes(
                    writes,
                    resolvingIndexes.isEmpty()
                            ? List.of()
                            : writes.table.indexes().stream()
                                    .filter(index -> resolvingIndexes.contains(
                                            index.info().name()))
                                    .toList(),
                    action == Action.UPDATE || action == Action.REPLACE);
            this.rowIds = RowNumbers.areKeyOf(schema) ? store.rowIds().following(store.basalt(), table) : null;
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
                row[schema.indexOf(RowNumbers.COLUMN)] = rowIds.getAsLong();
                if (!watched) {
                    // Any read makes the commit fail after an import or a restore, which may have taken these numbers.
                    var _ = writes.table.get(writes.keyOf(row));
                    watched = true;
                }
            }
            if (resolvingIndexes.isEmpty() && (rowIds != null || (action == Action.REPLACE && !partial))) {
                writes.put(row, null);
                count++;
                return;
            }
            Object[] key = writes.keyOf(row);
            var stored = clashes.inIndexes(row);
            if (stored != null) {
                key = writes.keyOf(stored);
            } else if ((stored = clashes.withKey(key)) != null && !keyResolves) {
                throw Writes.duplicate(table, key);
            }
            if (stored != null) {
                row = update != null
                        ? update.merge(run, parameters, stored, row)
                        : action == Action.REPLACE ? filled(stored.clone(), given) : null;
            }
            if (row != null) {
                writes.put(row, stored == null ? null : writes.table.hiddenExpiry(key));
                clashes.wrote(key, row);
                count++;
            }
        }
    }
}
