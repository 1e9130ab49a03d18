package dev.basalt.store;

import dev.basalt.compaction.DataFiles;
import dev.basalt.compaction.Heat;
import dev.basalt.core.Cache;
import dev.basalt.core.io.Directory;
import dev.basalt.model.BasaltException;
import dev.basalt.store.columns.Sources;
import dev.basalt.wal.WriteAheadLog;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** One open store: it makes the parts, lets them find each other, and closes them in order. */
public final class Engine implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger("dev.basalt");

    final Settings settings;
    final Health health;
    final DataFiles files;
    final Sources sources;
    final Views views;
    final CatalogEditor editor;
    final Workers workers;
    final WriteAheadLog log;
    final BackPressure backPressure;
    final Committer committer;
    final Flusher flusher;
    final Compactions compactions;
    final Barrier barrier = new Barrier(this);
    final IndexSweeper sweeper = new IndexSweeper(this);
    final Courtesy courtesy = new Courtesy();
    final AtomicInteger openSnapshots = new AtomicInteger();
    final LongAdder skippedEntries = new LongAdder();

    private final Indexes indexes = new Indexes(this);
    private final Directory.@Nullable Lock lock;
    private final BooleanSupplier outdated;
    private final AtomicLong latestMillis = new AtomicLong(Long.MIN_VALUE);
    private final ReentrantLock closing = new ReentrantLock();

    private Engine(DataFiles files, Settings settings, Directory.@Nullable Lock lock, StoreRecovery.Start start) {
        this.settings = settings;
        this.files = files;
        this.lock = lock;
        this.outdated = start.outdated();
        health = new Health(files.directory().path(), settings.readOnly());
        sources = new Sources(files.cache());
        workers = new Workers(this);
        views = new Views(start.view(), files, sources, workers::wakeFreer);
        editor = new CatalogEditor(
                files,
                views,
                health,
                () -> new Heat(settings.coldAfterMillis(), now()),
                () -> committer().sync());
        log = new WriteAheadLog(
                files.directory(),
                start.view().catalog.firstLog(),
                settings.logFileBytes(),
                settings.syncsEveryWrite());
        backPressure = new BackPressure(this);
        committer = new Committer(this, log, backPressure, start.sequence());
        flusher = new Flusher(this, log);
        compactions = new Compactions(this);
    }

    public static Engine open(Directory directory, Settings asked) {
        Settings settings = asked.readOnly() ? asked.forReading(asked.clock()) : asked;
        Directory.Lock lock = settings.readOnly() ? null : StoreRecovery.lock(directory);
        DataFiles files = new DataFiles(directory, new Cache(settings.cacheBytes()));
        try {
            Engine engine = new Engine(
                    files,
                    settings,
                    lock,
                    StoreRecovery.run(files, settings, settings.clock().millis()));
            engine.workers.start();
            return engine;
        } catch (RuntimeException | Error e) {
            try (lock) {
                files.close();
            }
            throw e;
        }
    }

    /** A read-only store that shows a tag, with the clock stopped at its instant. */
    public static Engine openAsOf(Directory directory, Settings asked, String tagName) {
        Manifest manifest = StoreFiles.readManifest(directory);
        Manifest.Tag tag = Tags.require(manifest.tags(), tagName);
        Settings settings = asked.forReading(InstantSource.fixed(Instant.ofEpochMilli(tag.createdMillis())));
        DataFiles files = new DataFiles(directory, new Cache(settings.cacheBytes()));
        Catalog catalog = Catalog.of(
                tag,
                manifest.header(),
                Tags.open(tag, files, Map.of(), files::unmap),
                () -> new Heat(settings.coldAfterMillis(), tag.createdMillis()));
        return new Engine(files, settings, null, new StoreRecovery.Start(View.ofFiles(catalog), 0, () -> false));
    }

    public static boolean existsIn(Directory directory) {
        return StoreFiles.existIn(directory);
    }

    public CatalogEditor editor() {
        return editor;
    }

    public Indexes indexes() {
        return indexes;
    }

    public Tags tags() {
        return new Tags(this);
    }

    public Committer committer() {
        return committer;
    }

    public boolean isReadOnly() {
        return settings.readOnly();
    }

    public boolean isOutdated() {
        health.checkOpen();
        return outdated.getAsBoolean();
    }

    /** The tables as they are now, for their definitions. Reading their files needs a {@link ReadPoint}. */
    public Catalog catalog() {
        health.checkOpen();
        return views.current().catalog;
    }

    public void checkOpen() {
        health.checkOpen();
    }

    /** The clock, held from running backwards so that what has expired stays expired. */
    public long now() {
        long millis = settings.clock().millis();
        long latest = latestMillis.get();
        return millis <= latest ? latest : latestMillis.accumulateAndGet(millis, Math::max);
    }

    /** Pins the store as it is now: what is published, or with {@code applied} also what still waits for its sync. */
    ReadPoint pin(boolean applied) {
        health.checkOpen();
        while (true) {
            // A view that is current before and after holds every write up to the sequence, and no file with a later
            // one.
            View view = views.retain();
            long sequence = applied ? committer.applied() : committer.published();
            if (view.equals(views.current())) {
                return new ReadPoint(this, view, sequence);
            }
            views.release(view);
        }
    }

    /** What to throw for a failed read: closing the store pulls files from under readers, and that is not damage. */
    public RuntimeException explain(RuntimeException failure) {
        health.checkOpen();
        return failure;
    }

    public void flush() {
        health.checkWritable();
        flusher.flushAll();
        freeIfUnattended();
    }

    /** Flushes, and leaves each table one sorted run; with {@code cool}, of stripes. */
    public void compact(boolean cool) {
        flush();
        compactions.sweep(cool);
        sweeper.requestOversized();
        if (sweeper.runAllDue()) {
            flush();
            compactions.sweep(cool);
        }
    }

    /** Returns once no flush, compaction or cooling is due or under way. */
    public void awaitIdle() {
        health.checkWritable();
        do {
            compactions.runAllDue();
        } while (sweeper.runAllDue() || flusher.flushIfDue(true) || views.current().frozen != null);
        compactions.runAllDue();
        views.freeRetired();
    }

    void freeIfUnattended() {
        if (settings.backgroundThreads() == 0) {
            views.freeRetired();
        }
    }

    @Override
    public void close() {
        closing.lock();
        try {
            if (!health.isClosed()) {
                health.markClosed();
                shutDown();
            }
        } finally {
            closing.unlock();
        }
    }

    private void shutDown() {
        try (lock;
                views;
                log) {
            workers.stop();
            committer.awaitQuiet();
            compactions.awaitQuiet();
            editor.awaitQuiet();
            try {
                if (!settings.readOnly() && health.failure() == null) {
                    flusher.flushAll();
                    compactions.finishSmallSteps();
                }
            } catch (BasaltException e) {
                LOG.log(
                        System.Logger.Level.WARNING,
                        "Work that could not be finished on closing is left for the next open",
                        e);
            } finally {
                flusher.stop();
            }
            View last = views.current();
            if (!settings.readOnly()
                    && !settings.syncsEveryWrite()
                    && (last.frozen != null || !last.active.isEmpty())) {
                // Acknowledged writes are in the log alone. If it cannot be synced, the caller must hear of it.
                log.awaitDurable(committer.applied());
            }
        }
    }
}
