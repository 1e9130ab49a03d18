package dev.basalt.server.net;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.basalt.server.command.Instance;
import dev.basalt.server.command.Lane;
import dev.basalt.server.command.SqlCommand;
import dev.basalt.server.keyspace.OpenTags;
import dev.basalt.server.keyspace.Sweeper;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;

/** The threads that do what an event loop must not wait for. */
final class Lanes {
    private static final int SCAN_THREADS = Math.max(8, Runtime.getRuntime().availableProcessors());

    final Writer writer;
    /** They take long runs of quick commands off the event loops. */
    final ExecutorService helpers;

    private final OpenTags openTags;

    private final ExecutorService writing = Executors.newSingleThreadExecutor(named("writer"));
    private final ExecutorService syncing = Executors.newSingleThreadExecutor(named("sync"));
    private final ExecutorService scans = Executors.newFixedThreadPool(SCAN_THREADS, named("scan"));
    private final ExecutorService queries = Executors.newFixedThreadPool(SqlCommand.CONCURRENCY, named("sql"));
    private final ExecutorService upkeep = Executors.newSingleThreadExecutor(named("upkeep"));
    private final ScheduledExecutorService sweeping = Executors.newSingleThreadScheduledExecutor(named("sweeper"));

    Lanes(Instance instance, int loops) {
        writer = new Writer(instance, writing, syncing);
        helpers = Executors.newFixedThreadPool(loops, named("helper"));
        openTags = instance.openTags;
        repeat(openTags::release);
        if (!instance.store.engine().isReadOnly()) {
            Sweeper sweeper = new Sweeper(instance.store.engine());
            repeat(() -> sweep(sweeper));
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The chores throw nothing, and end with their thread.
    private void repeat(Runnable chore) {
        sweeping.scheduleWithFixedDelay(chore, 1, 1, TimeUnit.SECONDS);
    }

    static ThreadFactory named(String job) {
        return Thread.ofPlatform().daemon().name("basalt-" + job + "-", 1).factory();
    }

    private static void sweep(Sweeper sweeper) {
        try {
            sweeper.sweep();
        } catch (RuntimeException e) {
            // The store reports its own failures, and the next round tries again.
            Instance.LOG.log(Level.DEBUG, "Expired hashes could not be swept", e);
        }
    }

    /** Runs a turn of the connection on any lane but the writer's, and gives it back to its event loop. */
    void run(Lane lane, Connection connection) {
        ExecutorService threads = switch (lane) {
            case SCAN -> scans;
            case SQL -> queries;
            case UPKEEP -> upkeep;
            case ANY, WRITER -> throw new IllegalArgumentException(lane + " has no pool");
        };
        threads.execute(() -> {
            connection.runTurn(lane);
            connection.loop.execute(connection::resume);
        });
    }

    /** Waits for the work under way, each lane for this long at most. What is left ends when the store closes. */
    void stop(Duration patience) {
        for (ExecutorService threads : List.of(writing, syncing, helpers, scans, queries, upkeep, sweeping)) {
            threads.shutdownNow();
            var _ = Uninterruptibles.awaitTerminationUninterruptibly(threads, patience);
        }
        openTags.release();
    }
}
