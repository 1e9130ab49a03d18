package dev.basalt.bench.suite;

import static dev.basalt.query.Aggregate.avg;
import static dev.basalt.query.Aggregate.count;
import static java.util.Objects.requireNonNull;

import dev.basalt.Basalt;
import dev.basalt.Durability;
import dev.basalt.Options;
import dev.basalt.RecordTable;
import dev.basalt.bench.result.Target;
import dev.basalt.bench.result.Unit;
import dev.basalt.model.Row;
import dev.basalt.query.Query;
import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.HdrHistogram.Histogram;

/**
 * Gets and puts of random rows of a cooled table, by themselves and while a grouped query of that table loops on every
 * core. One thread makes them at a steady rate, and sleeps in between as a service's would.
 */
final class BesideScanSuite {
    private static final long INTERVAL_NANOS = 100_000;
    private static final int WARM_UP_CALLS = 30_000;
    private static final int WARM_UP_QUERIES = 50;

    private final Trial trial;
    private final Dataset data;
    private final RecordTable<Row> trips;
    private long step;

    /** In microseconds. Times since a call was due include the wait for a core, and any for the calls before. */
    private record Tail(double ofCall, double sinceDue, double p90SinceDue) {}

    private BesideScanSuite(Trial trial, Dataset data, RecordTable<Row> trips) {
        this.trial = trial;
        this.data = data;
        this.trips = trips;
    }

    static void run(Trial trial) throws SQLException {
        Dataset data = Dataset.trips(trial.entries());
        try (Basalt db = Basalt.open(trial.directory(), Options.defaults().withDurability(Durability.BUFFERED))) {
            BesideScanSuite suite = new BesideScanSuite(trial, data, data.load(db, "trips"));
            db.cool();
            db.awaitIdle();
            suite.compare("get", suite::get);
            suite.compare("put", suite.trips::put);
        }
    }

    private void get(Row row) {
        if (!row.equals(trips.get(requireNonNull(row.get(0))))) {
            throw new WrongAnswer("did not get back " + row);
        }
    }

    private void query() {
        long counted = Query.from(trips).groupBy("origin").select(count(), avg("delay")).rows().stream()
                .mapToLong(group -> (Long) requireNonNull(group.get(1)))
                .sum();
        if (counted != data.rows) {
            throw new WrongAnswer("counted " + counted + " of " + data.rows + " rows");
        }
    }

    private void compare(String name, Consumer<Row> call) {
        for (int i = 0; i < WARM_UP_CALLS; i++) {
            call.accept(nextRow());
            if (i % (WARM_UP_CALLS / WARM_UP_QUERIES) == 0) {
                query();
            }
        }
        // The first pass lets the compiler finish.
        var _ = measure(call);
        Tail alone = measure(call);
        AtomicBoolean done = new AtomicBoolean();
        CompletableFuture<Double> queries =
                CompletableFuture.supplyAsync(() -> loopQueries(done), task -> new Thread(task).start());
        Tail beside;
        try {
            beside = measure(call);
        } finally {
            done.set(true);
        }
        record(name + " p99", alone.ofCall, beside.ofCall);
        record(name + " p99 from when it was due", alone.sinceDue, beside.sinceDue);
        record(name + " p90 from when it was due", alone.p90SinceDue, beside.p90SinceDue);
        trial.record("queries beside the " + name + "s", Unit.PER_SECOND, Target.NONE, queries.join());
    }

    private double loopQueries(AtomicBoolean done) {
        long start = System.nanoTime();
        int queries = 0;
        for (; !done.get(); queries++) {
            query();
        }
        return queries * 1e9 / (System.nanoTime() - start);
    }

    private Tail measure(Consumer<Row> call) {
        Histogram ofCall = new Histogram(3);
        Histogram sinceDue = new Histogram(3);
        long first = System.nanoTime();
        for (long due = first; due - first < trial.phaseNanos(); due += INTERVAL_NANOS) {
            Row row = nextRow();
            long start = System.nanoTime();
            for (; start - due < 0; start = System.nanoTime()) {
                LockSupport.parkNanos(due - start);
            }
            call.accept(row);
            long end = System.nanoTime();
            ofCall.recordValue(end - start);
            sinceDue.recordValue(end - due);
        }
        return new Tail(
                ofCall.getValueAtPercentile(99) / 1e3,
                sinceDue.getValueAtPercentile(99) / 1e3,
                sinceDue.getValueAtPercentile(90) / 1e3);
    }

    private Row nextRow() {
        return data.row(KeyShape.pick(step++, data.rows));
    }

    private void record(String title, double alone, double beside) {
        trial.record(title + ", alone", Unit.MICROSECONDS, Target.NONE, alone);
        trial.record(title + ", beside a scan", Unit.MICROSECONDS, Target.NONE, beside);
        trial.record(title + ", beside a scan over alone", Unit.FACTOR, Target.NONE, beside / alone);
    }
}
