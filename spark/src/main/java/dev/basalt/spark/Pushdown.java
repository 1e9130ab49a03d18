package dev.basalt.spark;

import dev.basalt.query.group.Measure;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.connector.expressions.Expression;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.connector.expressions.aggregate.AggregateFunc;
import org.apache.spark.sql.connector.expressions.aggregate.Aggregation;
import org.apache.spark.sql.connector.expressions.aggregate.Count;
import org.apache.spark.sql.connector.expressions.aggregate.CountStar;
import org.apache.spark.sql.connector.expressions.aggregate.Max;
import org.apache.spark.sql.connector.expressions.aggregate.Min;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.connector.read.SupportsPushDownAggregates;
import org.apache.spark.sql.connector.read.SupportsPushDownFilters;
import org.apache.spark.sql.connector.read.SupportsPushDownLimit;
import org.apache.spark.sql.connector.read.SupportsPushDownRequiredColumns;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Takes over what it can of a query: columns, filters, a limit, and count, min and max. */
final class Pushdown
        implements SupportsPushDownRequiredColumns,
                SupportsPushDownFilters,
                SupportsPushDownAggregates,
                SupportsPushDownLimit {
    private final StructType all;
    private final SourceOptions options;
    private final List<Shard> shards;
    private final List<String> pushable;
    private StructType fields;
    private List<Filter> filters = List.of();
    private @Nullable Summary summary;
    private long limit = Long.MAX_VALUE;

    Pushdown(StructType all, SourceOptions options) {
        this.all = all;
        this.options = options;
        this.fields = all;
        this.shards = Stores.matching(options.paths()).stream()
                .map(store -> Shard.plan(store, options, all))
                .toList();
        // Spark may see such a time cut short, and must judge it as it sees it.
        this.pushable = Stream.of(all.fieldNames())
                .filter(name -> shards.stream()
                        .noneMatch(shard ->
                                SparkTypes.hasNanos(shard.schema().column(name).type())))
                .toList();
    }

    @Override
    public void pruneColumns(StructType required) {
        fields = summary == null ? required : fields;
    }

    @Override
    public Filter[] pushFilters(Filter[] offered) {
        Conditions conditions = new Conditions(pushable);
        filters = Stream.of(offered)
                .filter(filter -> conditions.translate(filter).isPresent())
                .toList();
        return Stream.of(offered).filter(filter -> !filters.contains(filter)).toArray(Filter[]::new);
    }

    @Override
    public Filter[] pushedFilters() {
        return filters.toArray(Filter[]::new);
    }

    @Override
    public boolean pushLimit(int rows) {
        limit = summary == null ? rows : limit;
        return summary == null;
    }

    @Override
    public boolean pushAggregation(Aggregation aggregation) {
        List<String> read = new ArrayList<>();
        List<Integer> keys = new ArrayList<>();
        List<Summary.Part> parts = new ArrayList<>();
        for (Expression key : aggregation.groupByExpressions()) {
            Optional<Integer> column = place(key, read);
            if (column.isEmpty()) {
                return false;
            }
            keys.add(column.get());
        }
        for (AggregateFunc function : aggregation.aggregateExpressions()) {
            Optional<Summary.Part> part = switch (function) {
                case CountStar _ -> Optional.of(new Summary.Part(Measure.Kind.COUNT, Measure.ROWS));
                case Count count when !count.isDistinct() -> part(Measure.Kind.COUNT, count.column(), read);
                case Min min -> part(Measure.Kind.MIN, min.column(), read);
                case Max max -> part(Measure.Kind.MAX, max.column(), read);
                default -> Optional.empty();
            };
            if (part.isEmpty()) {
                return false;
            }
            parts.add(part.get());
        }
        fields = new StructType(read.stream().map(all::apply).toArray(StructField[]::new));
        summary = new Summary(keys, parts);
        return true;
    }

    private Optional<Summary.Part> part(Measure.Kind kind, Expression argument, List<String> read) {
        return place(argument, read).map(column -> new Summary.Part(kind, column));
    }

    /** A plain column's place among those that are read, to which it is added if need be. */
    private Optional<Integer> place(Expression expression, List<String> read) {
        if (!(expression instanceof NamedReference column) || !pushable.contains(column.fieldNames()[0])) {
            return Optional.empty();
        }
        String name = column.fieldNames()[0];
        if (!read.contains(name)) {
            read.add(name);
        }
        return Optional.of(read.indexOf(name));
    }

    @Override
    public Scan build() {
        return new BasaltScan(
                shards, new Request(options.table(), fields, filters, summary, limit, options.truncatesNanos()));
    }
}
