package dev.basalt.query;

import static java.util.Objects.requireNonNull;

import dev.basalt.columnar.kernel.Kernels;
import dev.basalt.model.Filter;
import dev.basalt.model.KeyRange;
import dev.basalt.model.SchemaException;
import dev.basalt.scan.ColumnScan;
import dev.basalt.scan.ColumnSource;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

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
        try (ColumnScan scan = source.scanColumns(inputs, new Filter.And(filters), range)) {
            // Types come from the scan, as the table's schema may change at any moment.
            Aggregation total = ParallelScan.run(scan, () -> new Aggregation(scan.columns(), groupColumns, selected));
            return new QueryResult(names, total.sortedRows(), scan.stats());
        }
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
