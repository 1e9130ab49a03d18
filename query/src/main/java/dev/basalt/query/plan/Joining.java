package dev.basalt.query.plan;

import dev.basalt.query.expr.Evaluator;
import dev.basalt.query.group.Grouper;
import dev.basalt.query.rows.Gather;
import dev.basalt.query.rows.Selection;
import dev.basalt.scan.BatchCursor;
import dev.basalt.scan.ColumnBatch;
import dev.basalt.scan.ColumnVector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One thread's probing of a {@link JoinTable}. */
final class Joining implements Pipeline.Reader {
    /** What the threads share. For a join that keeps the build's unmatched rows, the last split to end gives them. */
    private static final class Shared {
        final JoinTable table;
        final boolean[] matched;
        final AtomicInteger splitsLeft;
        final List<Hint> hints;

        Shared(JoinTable table, Plan.JoinKind kind, int splits) {
            this.table = table;
            this.matched = new boolean[keepsBuild(kind) ? table.rows.size() : 0];
            this.splitsLeft = new AtomicInteger(splits);
            this.hints = keepsProbe(kind) ? List.of() : table.hints();
        }
    }

    private final Pipeline.Reader input;
    private final Plan.JoinKind kind;
    private final Shared shared;
    private final JoinTable table;
    private final Cancellation cancellation;
    private final Grouper finder;
    private final @Nullable Evaluator residual;
    private final int probeWidth;

    /** Whether the result has only the probe's columns. */
    private final boolean filters;

    private final ColumnBatch own;
    private final ColumnVector[] vectors;
    private final ColumnBatch joined;

    /** For each row of the probe's batch, the build's row to try next. */
    private final int[] candidates = new int[ColumnBatch.CAPACITY];

    private final boolean[] probeMatched = new boolean[ColumnBatch.CAPACITY];
    private final int[] probeRows = new int[ColumnBatch.CAPACITY];
    private final int[] buildRows = new int[ColumnBatch.CAPACITY];
    private final int[] passing = new int[ColumnBatch.CAPACITY];
    private final Selection selection = new Selection();
    private @Nullable ColumnBatch probe;
    private int nextProbeRow;

    private Joining(Pipeline.Reader input, Plan.Join plan, Shared shared, Cancellation cancellation) {
        this.input = input;
        this.kind = plan.kind();
        this.shared = shared;
        this.table = shared.table;
        this.cancellation = cancellation;
        this.finder = table.finder();
        this.residual = plan.residual() == null ? null : plan.residual().evaluator();
        this.probeWidth = plan.probe().types().size();
        this.filters = kind == Plan.JoinKind.SEMI || kind == Plan.JoinKind.ANTI;
        this.own = ColumnBatch.of(Stream.concat(plan.probe().types().stream(), plan.build().types().stream())
                .toList());
        this.vectors = new ColumnVector[own.width()];
        Arrays.setAll(vectors, own::column);
        this.joined = new ColumnBatch(vectors);
    }

    static Pipeline run(Plan.Join plan, JoinTable table, Pipeline probe, Cancellation cancellation) {
        Pipeline splits = probe.splitCount() == 0 ? Pipeline.of(() -> null) : probe;
        Shared shared = new Shared(table, plan.kind(), splits.splitCount());
        return splits.through(reader -> new Joining(reader, plan, shared, cancellation));
    }

    private static boolean keepsProbe(Plan.JoinKind kind) {
        return kind == Plan.JoinKind.LEFT || kind == Plan.JoinKind.FULL || kind == Plan.JoinKind.ANTI;
    }

    private static boolean keepsBuild(Plan.JoinKind kind) {
        return kind == Plan.JoinKind.RIGHT || kind == Plan.JoinKind.FULL;
    }

    @Override
    public BatchCursor split(int index, List<Hint> hints) {
        // Without the probe's rows that a hint takes away, the build's would pass for unmatched.
        List<Hint> all = new ArrayList<>(Hint.moved(hints, at -> at < probeWidth && !keepsBuild(kind) ? at : -1));
        all.addAll(shared.hints);
        BatchCursor batches = input.split(index, all);
        return new BatchCursor() {
            private @Nullable BatchCursor ending;

            @Override
            public @Nullable ColumnBatch next() {
                ColumnBatch batch = ending == null ? nextJoined(batches) : null;
                if (batch != null) {
                    return batch;
                }
                if (ending == null) {
                    ending = keepsBuild(kind) && shared.splitsLeft.decrementAndGet() == 0
                            ? unmatchedBuild()
                            : () -> null;
                }
                return ending.next();
            }
        };
    }

    private @Nullable ColumnBatch nextJoined(BatchCursor batches) {
        while (true) {
            ColumnBatch batch = probe;
            if (batch == null) {
                batch = batches.next();
                if (batch == null) {
                    return null;
                }
                table.findFirst(finder, batch, candidates);
                Arrays.fill(probeMatched, false);
                nextProbeRow = 0;
                probe = batch;
            }
            cancellation.check();
            if (nextProbeRow < batch.size()) {
                int count = match(batch);
                if (count > 0 && !filters) {
                    return joined;
                }
            } else {
                probe = null;
                if ((filters || keepsProbe(kind)) && chooseProbeRows(batch) > 0) {
                    return joined;
                }
            }
        }
    }

    /** Finds the next matching pairs, leaves them in {@link #joined} unless it filters, and counts them. */
    private int match(ColumnBatch batch) {
        boolean onlyFirst = table.hasUniqueKeys() || (filters && residual == null);
        int count = onlyFirst ? pairWithFirst(batch.size()) : pairWithEach(batch.size());
        if (residual != null && count > 0) {
            fill(batch, count, onlyFirst);
            count = selection.whereTrue(residual.evaluate(joined), count);
            selection.list(0, passing);
            for (int i = 0; i < count; i++) {
                probeRows[i] = probeRows[passing[i]];
                buildRows[i] = buildRows[passing[i]];
            }
        }
        for (int i = 0; kind != Plan.JoinKind.INNER && i < count; i++) {
            probeMatched[probeRows[i]] = true;
        }
        for (int i = 0; keepsBuild(kind) && i < count; i++) {
            shared.matched[buildRows[i]] = true;
        }
        if (!filters && count > 0) {
            fill(batch, count, onlyFirst);
        }
        return count;
    }

    private int pairWithFirst(int size) {
        int count = 0;
        for (int row = 0; row < size; row++) {
            probeRows[count] = row;
            buildRows[count] = candidates[row];
            count += ~candidates[row] >>> 31;
        }
        nextProbeRow = size;
        return count;
    }

    private int pairWithEach(int size) {
        int count = 0;
        while (nextProbeRow < size && count < ColumnBatch.CAPACITY) {
            int candidate = candidates[nextProbeRow];
            if (candidate == JoinTable.NO_ROW || (filters && probeMatched[nextProbeRow])) {
                nextProbeRow++;
            } else {
                probeRows[count] = nextProbeRow;
                buildRows[count++] = candidate;
                candidates[nextProbeRow] = table.next(candidate);
            }
        }
        return count;
    }

    private void fill(ColumnBatch batch, int count, boolean eachRowOnce) {
        fillProbe(batch, count, eachRowOnce);
        fillBuild(count);
    }

    private void fillProbe(ColumnBatch batch, int count, boolean eachRowOnce) {
        boolean whole = eachRowOnce && count == batch.size();
        for (int i = 0; i < probeWidth; i++) {
            vectors[i] = whole ? batch.column(i) : own.column(i);
            if (!whole) {
                Gather.rows(batch.column(i), probeRows, count, vectors[i]);
            }
        }
        joined.setSize(count);
    }

    private void fillBuild(int count) {
        for (int i = probeWidth; i < vectors.length; i++) {
            table.rows.read(i - probeWidth, buildRows, count, vectors[i]);
        }
    }

    /** Leaves in {@link #joined} a semi join's matched rows, or any other's unmatched ones, and counts them. */
    private int chooseProbeRows(ColumnBatch batch) {
        boolean wanted = kind == Plan.JoinKind.SEMI;
        int count = 0;
        for (int row = 0; row < batch.size(); row++) {
            probeRows[count] = row;
            count += probeMatched[row] == wanted ? 1 : 0;
        }
        fillProbe(batch, count, true);
        for (int i = probeWidth; i < vectors.length && !filters; i++) {
            Gather.nulls(count, vectors[i]);
        }
        return count;
    }

    private BatchCursor unmatchedBuild() {
        int[] next = {0};
        return () -> {
            int count = 0;
            for (; next[0] < shared.matched.length && count < ColumnBatch.CAPACITY; next[0]++) {
                buildRows[count] = next[0];
                count += shared.matched[next[0]] ? 0 : 1;
            }
            for (int i = 0; i < probeWidth; i++) {
                vectors[i] = own.column(i);
                Gather.nulls(count, vectors[i]);
            }
            fillBuild(count);
            joined.setSize(count);
            return count == 0 ? null : joined;
        };
    }
}
