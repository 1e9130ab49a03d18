package dev.basalt.query.plan;

import com.google.common.base.Throwables;
import dev.basalt.model.ClosedException;
import dev.basalt.model.Column;
import dev.basalt.model.SchemaException;
import dev.basalt.query.group.Aggregation;
import dev.basalt.query.rows.QueryMemory;
import dev.basalt.scan.BatchCursor;
import dev.basalt.scan.ColumnBatch;
import dev.basalt.scan.ColumnScan;
import dev.basalt.scan.Outline;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs plans for one statement, under one memory limit, for one thread at a time. */
public final class Execution implements AutoCloseable {
    private final QueryMemory memory;
    private final Cancellation cancellation;
    private final ParallelScan threads;
    private final Set<Output> open = ConcurrentHashMap.newKeySet();
    private @Nullable IdentityHashMap<Plan, Profile> profiles;

    public Execution(long memoryLimitBytes, Cancellation cancellation) {
        this(memoryLimitBytes, cancellation, ParallelScan.COMMON);
    }

    Execution(long memoryLimitBytes, Cancellation cancellation, ParallelScan threads) {
        this.memory = QueryMemory.limitedTo(memoryLimitBytes);
        this.cancellation = cancellation;
        this.threads = threads;
    }

    /** For what the caller holds itself. */
    public QueryMemory memory() {
        return memory;
    }

    /** Keeps a {@link #profile} of every operator that is opened from now on. */
    public void startProfiling() {
        profiles = new IdentityHashMap<>();
    }

    /** Empty for an operator that has not been opened since {@link #startProfiling}. */
    public Optional<Profile> profile(Plan operator) {
        return Optional.ofNullable(profiles).map(all -> all.get(operator));
    }

    /** Does the grouping, sorting and building of joins, and returns a cursor that does the rest as it is read. */
    public Output open(Plan plan) {
        Output output = new Output();
        open.add(output);
        try {
            output.rows = new SplitStream(output.start(plan), plan.types(), threads);
            return output;
        } catch (RuntimeException | Error e) {
            output.close();
            throw e;
        }
    }

    /** Closes every output, and gives back the memory. */
    @Override
    public void close() {
        try (memory) {
            open.forEach(Output::close);
        }
    }

    /** A plan's rows. It holds scans and memory until it ends, fails or is closed. */
    public final class Output implements BatchCursor, AutoCloseable {
        private final Context context = new Context(threads, memory.part(), cancellation);
        private final Queue<AutoCloseable> resources = new ConcurrentLinkedQueue<>();
        private BatchCursor rows = () -> null;
        private boolean ended;

        private Output() {}

        @Override
        public @Nullable ColumnBatch next() {
            try {
                ColumnBatch batch = ended ? null : rows.next();
                if (batch == null) {
                    ended = true;
                    close();
                }
                return batch;
            } catch (RuntimeException | Error e) {
                close();
                throw e;
            }
        }

        private Pipeline start(Plan plan) {
            cancellation.check();
            Pipeline pipeline = switch (plan) {
                case Plan.Scan scan -> watched(open(scan));
                case Plan.Rows given -> watched(Sources.of(keep(given.rows().get()), given.types()));
                case Plan.Batches given ->
                    watched(Pipeline.of(keep(given.batches().get())));
                case Plan.Deferred deferred -> start(deferred.plan().apply(context.memory()));
                case Plan.Where where -> start(where.input()).through(reader -> new Filtering(reader, where));
                case Plan.Project project -> start(project.input()).through(reader -> new Projection(reader, project));
                case Plan.Group group -> watched(group(group));
                case Plan.Sort sort -> watched(Sorting.run(sort, start(sort.input()), context));
                case Plan.Limit limit ->
                    Pipeline.of(new Limiting(new SplitStream(start(limit.input()), limit.types(), threads), limit));
                case Plan.Join join ->
                    Joining.run(
                            join, new JoinTable(join, start(join.build()), context), start(join.probe()), cancellation);
                case Plan.Concat concat ->
                    Sources.concat(concat.inputs().stream().map(this::start).toList());
            };
            return counted(pipeline, plan);
        }

        private @Nullable Profile profileOf(Plan plan) {
            return profiles == null ? null : profiles.computeIfAbsent(plan, _ -> new Profile());
        }

        private Pipeline counted(Pipeline pipeline, Plan plan) {
            Profile profile = profileOf(plan);
            return profile == null ? pipeline : each(pipeline, batch -> profile.rows.add(batch.size()));
        }

        private Pipeline group(Plan.Group group) {
            Queue<Outline> outlines = new ConcurrentLinkedQueue<>();
            Pipeline input =
                    group.input() instanceof Plan.Scan scan && Aggregation.takesOutlines(group.keys(), group.measures())
                            ? counted(watched(Grouping.outlining(open(scan), outlines)), scan)
                            : start(group.input());
            return Grouping.run(group, input, outlines, context);
        }

        private Pipeline open(Plan.Scan plan) {
            List<String> names = plan.columns().stream().map(Column::name).toList();
            ColumnScan scan = keep(plan.source().scanColumns(names, plan.filter(), plan.range()));
            if (!scan.columns().stream().map(Column::type).toList().equals(plan.types())) {
                throw new SchemaException("a column's type changed as the query began: run it again");
            }
            Profile profile = profileOf(plan);
            if (profile != null) {
                profile.scan = scan;
            }
            return Sources.of(scan);
        }

        private <T> T keep(T resource) {
            if (resource instanceof AutoCloseable closeable) {
                resources.add(closeable);
            }
            return resource;
        }

        /** Checks for cancellation before each split, which may give no rows, and after each batch. */
        private Pipeline watched(Pipeline pipeline) {
            return each(pipeline, _ -> cancellation.check()).through(reader -> (index, hints) -> {
                cancellation.check();
                return reader.split(index, hints);
            });
        }

        private static Pipeline each(Pipeline pipeline, Consumer<ColumnBatch> action) {
            return pipeline.through(reader -> (index, hints) -> {
                BatchCursor batches = reader.split(index, hints);
                return () -> {
                    ColumnBatch batch = batches.next();
                    if (batch != null) {
                        action.accept(batch);
                    }
                    return batch;
                };
            });
        }

        @Override
        public void close() {
            open.remove(this);
            rows = () -> {
                throw new ClosedException("the query");
            };
            context.memory().close();
            for (AutoCloseable resource = resources.poll(); resource != null; resource = resources.poll()) {
                try {
                    resource.close();
                } catch (Exception e) {
                    close();
                    Throwables.throwIfUnchecked(e);
                    throw new IllegalStateException(e);
                }
            }
        }
    }
}
