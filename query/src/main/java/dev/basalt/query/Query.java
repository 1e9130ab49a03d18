package dev.basalt.query;

import static java.util.Objects.requireNonNull;

import dev.basalt.columnar.kernel.Kernels;
import dev.basalt.model.Filter;
import dev.basalt.model.KeyRange;
import dev.basalt.model.Schema;
import dev.basalt.model.SchemaException;
import dev.basalt.query.plan.Cancellation;
import dev.basalt.query.plan.Execution;
import dev.basalt.query.plan.Plan;
import dev.basalt.query.plan.Profile;
import dev.basalt.query.rows.QueryMemory;
import dev.basalt.query.rows.SortKey;
import dev.basalt.scan.BatchCursor;
import dev.basalt.scan.ColumnBatch;
import dev.basalt.scan.ColumnSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Aggregates of a table's rows. Immutable, so one query may be kept, extended and run by many threads.
 *
 * {@snippet :
 * QueryResult late = Query.from(flights)
 *         .where(Filter.greater("delay", 15))
 *         .groupBy("origin")
 *         .select(Aggregate.count(), Aggregate.avg("delay").as("minutes"));
 * }
 */
public final class Query {
    private final ColumnSource source;
    private final List<Filter> filters;
    private final KeyRange range;
    private final List<String> groupColumns;

    private Query(ColumnSource source, List<Filter> filters, KeyRange range, List<String> groupColumns) {
        this.source = source;
        this.filters = filters;
        this.range = range;
        this.groupColumns = groupColumns;
    }

    /** Every row of a table, which may be a snapshot's or a transaction's. */
    public static Query from(ColumnSource source) {
        return new Query(requireNonNull(source), List.of(), KeyRange.all(), List.of());
    }

    /** The loops that this JVM runs: "vector" with {@code --add-modules jdk.incubator.vector}, otherwise "plain". */
    public static String kernels() {
        return Kernels.best().name();
    }

    /** Keeps the rows that pass this filter and every earlier one. */
    public Query where(Filter filter) {
        return new Query(source, concat(filters, List.of(filter)), range, groupColumns);
    }

    /** Keeps the rows whose keys lie in this range and every earlier one. */
    public Query within(KeyRange keys) {
        return new Query(source, filters, range.intersect(keys), groupColumns);
    }

    /** Groups by these columns, after any given earlier. */
    public Query groupBy(String... columns) {
        return new Query(source, filters, range, concat(groupColumns, List.of(columns)));
    }

    /**
     * Runs the query on the table as it is now. An interrupt does not stop it.
     *
     * @throws SchemaException if a column is missing or of the wrong type, or two result columns have one name
     */
    public QueryResult select(Aggregate... aggregates) {
        List<Aggregate> selected = List.of(aggregates);
        List<String> names = resultColumns(selected);
        List<String> inputs = Stream.concat(
                        groupColumns.stream(), selected.stream().flatMap(each -> each.column().stream()))
                .distinct()
                .toList();
        Schema schema = source.schema();
        Plan scan = new Plan.Scan(source, inputs.stream().map(schema::column).toList(), new Filter.And(filters), range);
        Plan groups = new Plan.Group(
                scan,
                groupColumns.stream().map(inputs::indexOf).toList(),
                selected.stream().map(each -> each.measure(schema, inputs)).toList());
        List<SortKey> order = IntStream.range(0, groupColumns.size())
                .mapToObj(column -> new SortKey(column, false, false))
                .toList();
        try (Execution execution = new Execution(QueryMemory.SHARED_BYTES, Cancellation.withoutTimeout())) {
            execution.startProfiling();
            List<List<@Nullable Object>> rows = rows(execution.open(new Plan.Sort(groups, order, Plan.ALL_ROWS)));
            return new QueryResult(
                    names,
                    rows,
                    execution.profile(scan).flatMap(Profile::scanStats).orElseThrow());
        }
    }

    static List<List<@Nullable Object>> rows(BatchCursor batches) {
        List<List<@Nullable Object>> rows = new ArrayList<>();
        for (ColumnBatch batch = batches.next(); batch != null; batch = batches.next()) {
            rows.addAll(rows(batch));
        }
        return Collections.unmodifiableList(rows);
    }

    static List<List<@Nullable Object>> rows(ColumnBatch batch) {
        List<List<@Nullable Object>> rows = new ArrayList<>(batch.size());
        for (int row = 0; row < batch.size(); row++) {
            List<@Nullable Object> values = new ArrayList<>(batch.width());
            for (int column = 0; column < batch.width(); column++) {
                values.add(batch.column(column).get(row));
            }
            rows.add(Collections.unmodifiableList(values));
        }
        return rows;
    }

    private List<String> resultColumns(List<Aggregate> selected) {
        List<String> names =
                concat(groupColumns, selected.stream().map(Aggregate::name).toList());
        Set<String> seen = new HashSet<>();
        for (String name : names) {
            if (!seen.add(name)) {
                throw new SchemaException("two columns of the result are named " + name);
            }
        }
        return names;
    }

    private static <T> List<T> concat(List<T> first, List<T> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
