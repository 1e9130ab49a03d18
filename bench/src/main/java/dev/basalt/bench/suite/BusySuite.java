package dev.basalt.bench.suite;

import static dev.basalt.query.Aggregate.avg;
import static dev.basalt.query.Aggregate.count;
import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.basalt.Basalt;
import dev.basalt.Batch;
import dev.basalt.Durability;
import dev.basalt.Options;
import dev.basalt.RecordTable;
import dev.basalt.bench.result.Target;
import dev.basalt.bench.result.Unit;
import dev.basalt.model.ColumnType;
import dev.basalt.model.Row;
import dev.basalt.model.Schema;
import dev.basalt.query.Query;
import java.sql.SQLException;
import java.time.Duration;
import java.util.DoubleSummaryStatistics;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/**
 * A table of trips that is written steadily and never left alone, while a grouped query runs four times a second.
 * Nothing asks it to cool. So that a run spans ten times {@code coldAfter}, that is two seconds rather than a minute.
 * Shares and times are those of the second half.
 */
final class BusySuite {
    private static final Duration COLD_AFTER = Duration.ofSeconds(2);
    private static final Duration BETWEEN_QUERIES = Duration.ofMillis(250);
    private static final int ROWS_PER_SECOND = 150_000;

    private final Dataset data;
    private final boolean randomKeys;
    private final Schema schema;
    private final AtomicInteger written = new AtomicInteger();

    private BusySuite(Dataset data, boolean randomKeys) {
        this.data = data;
        this.randomKeys = randomKeys;
        Schema.Builder columns = Schema.builder().key("id");
        data.schema
                .columns()
                .forEach(column -> columns.column(
                        column.name(), randomKeys && column.name().equals("id") ? ColumnType.TEXT : column.type()));
        this.schema = columns.build();
    }

    /** Keyed by row number, which is the order of time. */
    static void appends(Trial trial) throws SQLException {
        new BusySuite(Dataset.trips(trial.entries()), false).run(trial);
    }

    /** Keyed by random UUIDs, as text. */
    static void randomInserts(Trial trial) throws SQLException {
        new BusySuite(Dataset.trips(trial.entries()), true).run(trial);
    }

    private void run(Trial trial) {
        Options options = Options.defaults().withDurability(Durability.BUFFERED).withColdAfter(COLD_AFTER);
        try (Basalt db = Basalt.open(trial.directory(), options)) {
            RecordTable<Row> trips = db.table("trips", schema);
            Histogram nanos = new Histogram(3);
            DoubleSummaryStatistics coldShare = new DoubleSummaryStatistics();
            CompletableFuture<Double> rate =
                    CompletableFuture.supplyAsync(() -> write(db, trips), task -> new Thread(task).start());
            boolean last = false;
            while (!last) {
                Uninterruptibles.sleepUninterruptibly(BETWEEN_QUERIES);
                last = rate.isDone();
                long took = timeQuery(trips);
                if (2 * written.get() >= data.rows) {
                    nanos.recordValue(took);
                    coldShare.accept(db.stats().coldShare());
                }
            }
            trial.record("rows written", Unit.PER_SECOND, Target.NONE, rate.join());
            trial.record("share of rows that are cold, mean", Unit.FACTOR, Target.NONE, coldShare.getAverage());
            trial.record("share of rows that are cold, least", Unit.FACTOR, Target.NONE, coldShare.getMin());
            trial.record(
                    "bytes written per user byte, log included",
                    Unit.FACTOR,
                    Target.NONE,
                    db.stats().writes().amplification());
            trial.record("grouped query, median", Unit.MILLISECONDS, Target.NONE, nanos.getValueAtPercentile(50) / 1e6);
            trial.record("grouped query, worst", Unit.MILLISECONDS, Target.NONE, nanos.getMaxValue() / 1e6);
        }
    }

    /** Returns the rate that it kept up. */
    private double write(Basalt db, RecordTable<Row> trips) {
        SplittableRandom random = new SplittableRandom(1);
        long start = System.nanoTime();
        data.forEachBatch(rows -> {
            long due = start + TimeUnit.SECONDS.toNanos(written.get()) / ROWS_PER_SECOND;
            Uninterruptibles.sleepUninterruptibly(due - System.nanoTime(), TimeUnit.NANOSECONDS);
            Batch batch = new Batch();
            rows.forEach(row -> batch.put(trips, randomKeys ? rekeyed(row, random) : row));
            db.write(batch);
            written.addAndGet(rows.size());
        });
        return data.rows * 1e9 / (System.nanoTime() - start);
    }

    private Row rekeyed(Row row, SplittableRandom random) {
        @Nullable Object[] cells = new Object[schema.columns().size()];
        for (int i = 0; i < cells.length; i++) {
            cells[i] = row.get(i);
        }
        cells[schema.indexOf("id")] = new UUID(random.nextLong(), random.nextLong()).toString();
        return schema.row(cells);
    }

    /** The groups must count every row written before the query, and none written after it. */
    private long timeQuery(RecordTable<Row> trips) {
        int before = written.get();
        long start = System.nanoTime();
        var groups = Query.from(trips)
                .groupBy("origin")
                .select(count(), avg("delay"))
                .rows();
        long took = System.nanoTime() - start;
        long counted = groups.stream()
                .mapToLong(group -> (Long) requireNonNull(group.get(1)))
                .sum();
        if (counted < before || counted > written.get() + Workload.BATCH_ENTRIES) {
            throw new WrongAnswer("counted " + counted + " rows when " + before + " had been written");
        }
        return took;
    }
}
