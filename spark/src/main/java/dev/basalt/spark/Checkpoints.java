package dev.basalt.spark;

import com.google.common.collect.MapMaker;
import java.lang.ref.Cleaner;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerApplicationEnd;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.scheduler.SparkListenerJobEnd;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionEnd;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionStart;

/**
 * Removes checkpoints when the queries that read them have ended.
 *
 * <p>Spark tells a source neither which jobs read it nor when they end, and its events come late. But they come in
 * order and carry their time, so a checkpoint can go once all work that began before its last use has ended.
 */
final class Checkpoints extends SparkListener {
    private static final Map<SparkContext, Checkpoints> OF_CONTEXT = new ConcurrentHashMap<>();
    private static final Cleaner CLEANER = Cleaner.create();

    private final SparkContext context;

    /** So that all the scans of one query see one state of a store. */
    private final Map<Reading, Handle> shared = new MapMaker().weakValues().makeMap();

    /** Those on disk, each with whether it must stay for as long as its plan can be reached. */
    private final Map<Checkpoint, Boolean> staying = new HashMap<>();

    private final Map<Long, Long> queryStarts = new HashMap<>();
    private final Map<Integer, Long> bareJobStarts = new HashMap<>();

    private record Reading(Object query, Path store) {}

    private Checkpoints(SparkContext context) {
        this.context = context;
        context.addSparkListener(this);
    }

    /** A store's checkpoint, for the query that this thread is planning. */
    static Supplier<Frozen> of(Path store, Path home) {
        SparkContext context = SparkSession.active().sparkContext();
        Checkpoints all = OF_CONTEXT.computeIfAbsent(context, Checkpoints::new);
        String query = context.getLocalProperty(SQLExecution.EXECUTION_ROOT_ID_KEY());
        return all.shared.computeIfAbsent(
                new Reading(query == null ? new Object() : query, store), _ -> all.handle(new Checkpoint(store, home)));
    }

    private Handle handle(Checkpoint checkpoint) {
        Handle handle = new Handle(checkpoint);
        CLEANER.register(handle, checkpoint::remove);
        return handle;
    }

    /** What plans hold. */
    private final class Handle implements Supplier<Frozen> {
        private final Checkpoint checkpoint;

        Handle(Checkpoint checkpoint) {
            this.checkpoint = checkpoint;
        }

        @Override
        public Frozen get() {
            Frozen frozen = checkpoint.use();
            synchronized (Checkpoints.this) {
                staying.putIfAbsent(checkpoint, false);
            }
            return frozen;
        }
    }

    @Override
    public synchronized void onOtherEvent(SparkListenerEvent event) {
        if (event instanceof SparkListenerSQLExecutionStart start) {
            queryStarts.put(start.executionId(), start.time());
        } else if (event instanceof SparkListenerSQLExecutionEnd end) {
            queryStarts.remove(end.executionId());
            removeUnusedSince(end.time());
        }
    }

    @Override
    public synchronized void onJobStart(SparkListenerJobStart job) {
        if (job.properties() == null || job.properties().getProperty(SQLExecution.EXECUTION_ID_KEY()) == null) {
            bareJobStarts.put(job.jobId(), job.time());
        }
    }

    /** A job outside any query, as of an RDD or an iterator, may be one of many that make one answer. */
    @Override
    public synchronized void onJobEnd(SparkListenerJobEnd job) {
        Long start = bareJobStarts.remove(job.jobId());
        if (start != null) {
            staying.replaceAll((checkpoint, stays) -> stays || checkpoint.wasUsedBetween(start, job.time()));
            removeUnusedSince(job.time());
        }
    }

    private void removeUnusedSince(long endMillis) {
        long oldest = Stream.concat(queryStarts.values().stream(), bareJobStarts.values().stream())
                .reduce(endMillis, Math::min);
        staying.entrySet()
                .removeIf(entry -> entry.getKey().removeIfUnusedSince(entry.getValue() ? Long.MIN_VALUE : oldest));
    }

    @Override
    public synchronized void onApplicationEnd(SparkListenerApplicationEnd end) {
        OF_CONTEXT.remove(context);
        staying.keySet().forEach(Checkpoint::remove);
        staying.clear();
    }
}
