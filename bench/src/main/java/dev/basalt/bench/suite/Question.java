package dev.basalt.bench.suite;

import static dev.basalt.query.Aggregate.avg;
import static dev.basalt.query.Aggregate.count;
import static dev.basalt.query.Aggregate.sum;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import dev.basalt.model.Filter;
import dev.basalt.query.Query;
import dev.basalt.query.QueryResult;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An aggregation of the trips, three ways: in SQL, through Basalt's query API, and in plain Java as the referee. */
enum Question {
    COUNT_FILTERED("SELECT count(*) FROM trips WHERE delay > 15"),
    SUM_TWO("SELECT sum(delay), avg(distance) FROM trips"),
    FILTERED_SUM("SELECT sum(distance) FROM trips WHERE delay BETWEEN 10 AND 60 AND distance > 500"),
    TEXT_EQUALITY(
            "SELECT count(*), avg(delay) FROM trips WHERE origin = 'SFO' AND destination IN ('JFK', 'BOS', 'ORD')"),
    GROUP_SMALL("SELECT origin, count(*) AS n, avg(delay) FROM trips GROUP BY origin ORDER BY n DESC, origin LIMIT 10");

    private static final ImmutableList<String> DESTINATIONS = ImmutableList.of("JFK", "BOS", "ORD");
    private static final int TOP_GROUPS = 10;

    final String sql;

    /** The columns that the questions use. */
    record Trip(int delay, int distance, String origin, String destination) {}

    Question(String sql) {
        this.sql = sql;
    }

    /** The cells of the answer, row after row. */
    List<@Nullable Object> ask(Query trips) {
        QueryResult result = switch (this) {
            case COUNT_FILTERED -> trips.where(Filter.greater("delay", 15)).select(count());
            case SUM_TWO -> trips.select(sum("delay"), avg("distance"));
            case FILTERED_SUM ->
                trips.where(Filter.between("delay", 10, 60).and(Filter.greater("distance", 500)))
                        .select(sum("distance"));
            case TEXT_EQUALITY ->
                trips.where(Filter.equal("origin", "SFO").and(Filter.in("destination", DESTINATIONS.toArray())))
                        .select(count(), avg("delay"));
            case GROUP_SMALL -> trips.groupBy("origin").select(count(), avg("delay"));
        };
        return this == GROUP_SMALL ? busiest(result.rows()) : result.rows().getFirst();
    }

    List<@Nullable Object> expected(Stream<Trip> trips) {
        return switch (this) {
            case COUNT_FILTERED -> cells(trips.filter(trip -> trip.delay > 15).count());
            case SUM_TWO ->
                trips.collect(Collectors.teeing(
                        Collectors.summingLong(Trip::delay),
                        Collectors.averagingInt(Trip::distance),
                        (sum, mean) -> cells(sum, mean)));
            case FILTERED_SUM ->
                cells(trips.filter(trip -> trip.delay >= 10 && trip.delay <= 60 && trip.distance > 500)
                        .mapToLong(Trip::distance)
                        .sum());
            case TEXT_EQUALITY -> {
                IntSummaryStatistics delays = trips.filter(
                                trip -> trip.origin.equals("SFO") && DESTINATIONS.contains(trip.destination))
                        .collect(Collectors.summarizingInt(Trip::delay));
                yield cells(delays.getCount(), delays.getCount() == 0 ? null : delays.getAverage());
            }
            case GROUP_SMALL -> {
                List<List<@Nullable Object>> groups = new ArrayList<>();
                trips.collect(Collectors.groupingBy(Trip::origin, TreeMap::new, Collectors.summarizingInt(Trip::delay)))
                        .forEach((origin, delays) -> groups.add(cells(origin, delays.getCount(), delays.getAverage())));
                yield busiest(groups);
            }
        };
    }

    /** The ORDER BY and LIMIT, of groups that are sorted by name: the sort is stable. */
    private static List<@Nullable Object> busiest(List<List<@Nullable Object>> groups) {
        List<@Nullable Object> cells = new ArrayList<>();
        groups.stream()
                .sorted(Comparator.comparingLong(group -> -(Long) requireNonNull(group.get(1))))
                .limit(TOP_GROUPS)
                .forEach(cells::addAll);
        return cells;
    }

    private static List<@Nullable Object> cells(@Nullable Object... values) {
        List<@Nullable Object> cells = new ArrayList<>();
        Collections.addAll(cells, values);
        return cells;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
