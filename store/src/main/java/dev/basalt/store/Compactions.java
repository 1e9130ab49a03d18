package dev.basalt.store;

import dev.basalt.compaction.Compactor;
import dev.basalt.compaction.DataFile;
import dev.basalt.compaction.Plan;
import dev.basalt.compaction.Planner;
import dev.basalt.compaction.RunWriter;
import dev.basalt.compaction.Slice;
import dev.basalt.compaction.Tree;
import dev.basalt.model.TableOptions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;

/** Runs the planners' steps: one at a time in each table, on whichever thread asks. */
public final class Compactions {
    private static final System.Logger LOG = System.getLogger("dev.basalt");

    private final Engine engine;
    private final Map<Integer, Slot> slots = new ConcurrentHashMap<>();
    private final AtomicLong bytesWritten = new AtomicLong();
    /** Held to read by every step, so that closing can wait for them all. */
    private final ReentrantReadWriteLock running = new ReentrantReadWriteLock();

    /** One table's planner, and the right to compact it. */
    private static final class Slot {
        /** Fair, so that a caller who waits is not overtaken for ever by a background thread. */
        final ReentrantLock lock = new ReentrantLock(true);

        final Backoff backoff = new Backoff("Compaction");
        final Planner planner;

        Slot(Planner planner) {
            this.planner = planner;
        }
    }

    private interface Chooser {
        Optional<? extends Plan> choose(Planner planner, Planner.Table table, long nowMillis);
    }

    Compactions(Engine engine) {
        this.engine = engine;
    }

    long bytesWritten() {
        return bytesWritten.get();
    }

    /** Why some table's compaction is being retried, if any is. */
    Optional<Throwable> failure() {
        return slots.values().stream()
                .flatMap(slot -> slot.backoff.failure().stream())
                .findFirst();
    }

    /** For a background thread: a step in each table that is free and has one due. Returns whether any ran. */
    boolean runSomeDue() {
        Catalog catalog = engine.views.current().catalog;
        slots.keySet().removeIf(id -> id < catalog.nextTable() && catalog.find(id) == null);
        // While writers are being slowed, only the tables that slow them are served.
        int leastRuns = catalog.mostUpperRuns() >= Planner.CROWDED_RUNS ? Planner.CROWDED_RUNS : 0;
        return runSomeDue(catalog, leastRuns) || (leastRuns > 0 && runSomeDue(catalog, 0));
    }

    private boolean runSomeDue(Catalog catalog, int leastRuns) {
        boolean ran = false;
        for (TableState table : catalog.tables()) {
            Slot slot = slot(table);
            if (table.tree().upper().size() >= leastRuns && !slot.lock.hasQueuedThreads() && slot.lock.tryLock()) {
                try {
                    ran |= slot.backoff.attempt(() -> step(table, Planner::next).isPresent());
                } finally {
                    slot.lock.unlock();
                }
            }
        }
        return ran;
    }

    /** Runs steps until none is due, waiting for those that other threads have under way. */
    void runAllDue() {
        for (TableState table : engine.views.current().catalog.tables()) {
            runWhile(table, Planner::next);
        }
    }

    void reduceRunsBelow(int runs) {
        for (TableState state : engine.views.current().catalog.tables()) {
            if (state.tree().upper().size() >= runs) {
                runWhile(
                        state,
                        (planner, table, now) ->
                                table.tree().upper().size() < runs ? Optional.empty() : planner.next(table, now));
            }
        }
    }

    private void runWhile(TableState table, Chooser chooser) {
        boolean more = true;
        while (more) {
            more = step(table, chooser).isPresent();
        }
    }

    /** Leaves each table with only a base, apart from what is flushed meanwhile. */
    public void sweep(boolean cool) {
        for (TableState table : engine.views.current().catalog.tables()) {
            for (byte[] from = {}; from != null; ) {
                byte[] start = from;
                Optional<Plan> done = step(table, (planner, shape, now) -> planner.sweep(shape, start, cool, now));
                from = done.orElse(null) instanceof Plan.Settle settle
                        ? settle.range().end()
                        : null;
            }
        }
    }

    private Slot slot(TableState table) {
        return slots.computeIfAbsent(
                table.id(), _ -> new Slot(new Planner(table.heat(), engine.settings.fileBytes(), engine.now())));
    }

    private Optional<Plan> step(TableState table, Chooser chooser) {
        Slot slot = slot(table);
        slot.lock.lock();
        running.readLock().lock();
        try {
            engine.health.checkWritable();
            return planAndExecute(table.id(), slot.planner, chooser, engine.health::isClosed);
        } catch (CancellationException e) {
            engine.health.checkOpen();
            throw e;
        } finally {
            running.readLock().unlock();
            slot.lock.unlock();
            if (engine.settings.backgroundThreads() == 0) {
                engine.views.freeRetired();
            }
        }
    }

    private Optional<Plan> planAndExecute(int tableId, Planner planner, Chooser chooser, BooleanSupplier cancelled) {
        // A step can be long, so it holds its own table's files and lets the rest of the view go.
        View view = engine.views.retain();
        TableState table = view.catalog.find(tableId);
        List<DataFile> held = table == null
                ? List.of()
                : table.tree().slices().map(Slice::file).toList();
        held.forEach(file -> file.refs().retain());
        engine.views.release(view);
        try {
            if (table == null) {
                return Optional.empty();
            }
            long now = engine.now();
            TableOptions options = table.definition().options();
            Optional<Plan> chosen = chooser.choose(
                            planner, new Planner.Table(table.tree(), table.format(), options.layout()), now)
                    .map(plan -> plan);
            chosen.ifPresent(plan -> {
                RunWriter writer = new RunWriter(
                        engine.files,
                        table.format(),
                        options.compressRows(),
                        engine.settings.fileBytes(),
                        now,
                        cancelled);
                new Compactor(writer).execute(plan, table.tree(), (written, edit) -> install(table, written, edit));
                LOG.log(
                        System.Logger.Level.DEBUG,
                        () -> plan.getClass().getSimpleName() + " of " + plan.inputBytes() + " bytes in table "
                                + table.definition().name());
            });
            return chosen;
        } finally {
            held.forEach(engine.views::release);
        }
    }

    /** The outcome is thrown away if a restore or an ingest has replaced the rows that it was made from. */
    private void install(TableState planned, List<Slice> written, UnaryOperator<Tree> edit) {
        bytesWritten.addAndGet(written.stream()
                .mapToLong(slice -> slice.file().info().diskBytes())
                .sum());
        engine.editor.install(
                written,
                catalog -> catalog.changing(
                        planned.id(),
                        table -> table.tree().grewFrom(planned.tree())
                                ? table.withTree(edit.apply(table.tree()))
                                : table),
                false);
    }

    /** Waits for the steps under way, which the store's close cancels. */
    void awaitQuiet() {
        Locks.awaitHolder(running.writeLock());
    }

    /**
     * For the closing thread, once the store is quiet. A process that opens, writes once and closes gives background
     * threads no time, so the steps that are cheap or overdue are taken here.
     */
    void finishSmallSteps() {
        Chooser smallOrOverdue = (planner, table, now) -> planner.next(table, now)
                .filter(plan -> plan.inputBytes() <= engine.settings.fileBytes() / 16
                        || table.tree().upper().size() >= Planner.CROWDED_RUNS);
        for (TableState table : engine.views.current().catalog.tables()) {
            boolean more = true;
            while (more) {
                more = planAndExecute(table.id(), slot(table).planner, smallOrOverdue, () -> false)
                        .isPresent();
            }
        }
    }
}
