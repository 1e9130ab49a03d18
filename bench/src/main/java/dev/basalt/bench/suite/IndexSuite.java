package dev.basalt.bench.suite;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.basalt.bench.result.Target;
import dev.basalt.bench.side.Codec;
import dev.basalt.bench.side.IndexedTable;
import dev.basalt.bench.side.Store;
import dev.basalt.model.Row;
import dev.basalt.model.Schema;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The real flights with an index on {@code tailnum}. A larger table is copies of them, each in later years and with
 * aircraft of its own, so that a lookup finds as many rows in it.
 */
final class IndexSuite {
    private static final String AIRCRAFT = "tailnum";
    private static final Target TWICE = Target.of(2);

    private final Trial trial;
    private final int copies;
    private final List<Row> flights;
    private final Map<String, List<Row>> byAircraft = new HashMap<>();
    private final List<String> aircraft;
    private final IndexedTable.Layout layout;

    private IndexSuite(Trial trial, Dataset data, int copies) {
        this.trial = trial;
        this.copies = copies;
        this.flights = IntStream.range(0, data.rows).mapToObj(data::row).toList();
        for (Row flight : flights) {
            if (flight.get(AIRCRAFT) instanceof String name) {
                byAircraft.computeIfAbsent(name, _ -> new ArrayList<>()).add(flight);
            }
        }
        this.aircraft = byAircraft.keySet().stream().sorted().toList();
        this.layout = new IndexedTable.Layout(
                new PlainRowCodec(data.schema),
                key -> new Object[] {
                    LocalDateTime.ofEpochSecond(key.getLong(), 0, ZoneOffset.UTC), Codec.readText(key), key.getInt()
                },
                AIRCRAFT);
    }

    /** There is a copy for each time that the trial is the usual scale. */
    static void run(Trial trial, int mostCopies) throws SQLException {
        int copies = Math.clamp(trial.entries() / Family.ROWS.entries(), 1, mostCopies);
        IndexSuite suite = new IndexSuite(trial, Dataset.flights(trial.entries()), copies);
        if (mostCopies == 1) {
            suite.writes();
        }
        suite.lookups();
    }

    private void writes() {
        try (Store store = open("writes", Store.Mode.BUFFERED)) {
            IndexedTable table = store.indexed(layout);
            trial.timeLoad("put a new row", TWICE, store, flights.size(), () -> flights.forEach(table::insert));
            // Every flight, in scattered order, goes to one other aircraft.
            List<Row> moved = new ArrayList<>(
                    flights.stream().map(flight -> copy(flight, 0, "moved")).toList());
            Collections.shuffle(moved, new Random(1));
            trial.timeLoad("change the indexed value", TWICE, store, moved.size(), () -> moved.forEach(table::replace));
            String name = aircraft.getFirst();
            if (!table.find(name).isEmpty()
                    || table.find(name + "moved").size() != flightsOf(name).size()) {
                throw new WrongAnswer("the flights of " + name + " did not move");
            }
        }
    }

    private void lookups() {
        try (Store store = open("lookups", Store.Mode.COLD)) {
            IndexedTable table = store.indexed(layout);
            for (int copy = 0; copy < copies; copy++) {
                int number = copy;
                for (List<Row> some : Lists.partition(flights, Workload.BATCH_ENTRIES)) {
                    table.insertAll(
                            some.stream().map(flight -> copy(flight, number)).toList());
                }
            }
            store.settle();
            timeLookups("one aircraft's flights, hot", table);
            store.compact();
            timeLookups("one aircraft's flights, cold", table);
        }
    }

    private Store open(String folder, Store.Mode mode) {
        return trial.side().open(trial.directory().resolve(folder), mode, 2);
    }

    /** A pass over every aircraft fills the caches first, and checks the rows of one copy in full. */
    private void timeLookups(String title, IndexedTable table) {
        for (int copy = 0; copy < copies; copy++) {
            for (String name : aircraft) {
                int number = copy;
                List<Row> found = table.find(name + suffix(copy));
                if (copy == copies - 1
                        && !Set.copyOf(found)
                                .equals(flightsOf(name).stream()
                                        .map(flight -> copy(flight, number))
                                        .collect(Collectors.toSet()))) {
                    throw new WrongAnswer("wrong flights for " + name);
                }
            }
        }
        trial.time(title, TWICE, step -> {
            int pick = KeyShape.pick(step, aircraft.size() * copies);
            String name = aircraft.get(pick / copies);
            if (table.find(name + suffix(pick % copies)).size()
                    != flightsOf(name).size()) {
                throw new WrongAnswer("wrong number of flights for " + name);
            }
        });
    }

    private List<Row> flightsOf(String name) {
        return requireNonNull(byAircraft.get(name));
    }

    private static String suffix(int copy) {
        return copy == 0 ? "" : "/" + copy;
    }

    private static Row copy(Row flight, int copy) {
        return copy == 0 ? flight : copy(flight, copy, suffix(copy));
    }

    private static Row copy(Row flight, int years, String suffix) {
        Schema schema = flight.schema();
        @Nullable Object[] cells = new Object[schema.columns().size()];
        Arrays.setAll(cells, flight::get);
        cells[schema.indexOf("time_hour")] =
                ((LocalDateTime) requireNonNull(flight.get("time_hour"))).plusDays(366L * years);
        if (flight.get(AIRCRAFT) instanceof String name) {
            cells[schema.indexOf(AIRCRAFT)] = name + suffix;
        }
        return schema.row(cells);
    }
}
