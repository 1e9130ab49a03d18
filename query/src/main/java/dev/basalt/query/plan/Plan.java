package dev.basalt.query.plan;

import dev.basalt.model.Column;
import dev.basalt.model.ColumnType;
import dev.basalt.model.Filter;
import dev.basalt.model.KeyRange;
import dev.basalt.query.expr.Expr;
import dev.basalt.query.group.Measure;
import dev.basalt.query.rows.QueryMemory;
import dev.basalt.query.rows.SortKey;
import dev.basalt.scan.BatchCursor;
import dev.basalt.scan.ColumnSource;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A tree of relational operators, which an {@link Execution} runs. Columns go by their places. Rows come in no set
 * order, except that {@link Where}, {@link Project} and {@link Limit} keep that of a {@link Sort} or of {@link Rows}.
 */
public sealed interface Plan {
    /** The limit that keeps every row. */
    long ALL_ROWS = Long.MAX_VALUE;

    List<ColumnType> types();

    /** A table's rows in a key range that pass a filter. The source is a snapshot's or a transaction's. */
    record Scan(ColumnSource source, List<Column> columns, Filter filter, KeyRange range) implements Plan {
        @Override
        public List<ColumnType> types() {
            return columns.stream().map(Column::type).toList();
        }
    }

    /**
     * Rows of Java values, read by one thread as they are needed. An iterator that is {@link AutoCloseable} is closed
     * with the execution.
     */
    record Rows(List<ColumnType> types, Supplier<? extends Iterator<@Nullable Object[]>> rows) implements Plan {}

    /** As {@link Rows}, a batch at a time. */
    record Batches(List<ColumnType> types, Supplier<? extends BatchCursor> batches) implements Plan {}

    /** A plan that is made only as it opens. What it holds in the account that it is given goes when it ends. */
    record Deferred(List<ColumnType> types, Function<QueryMemory, Plan> plan) implements Plan {}

    /** The rows for which a boolean is true. */
    record Where(Plan input, Expr condition) implements Plan {
        @Override
        public List<ColumnType> types() {
            return input.types();
        }
    }

    record Project(Plan input, List<Expr> columns) implements Plan {
        @Override
        public List<ColumnType> types() {
            return columns.stream().map(Expr::type).toList();
        }
    }

    /** For each group, its keys and then its measures. With no keys there is exactly one group. */
    record Group(Plan input, List<Integer> keys, List<Measure> measures) implements Plan {
        @Override
        public List<ColumnType> types() {
            List<ColumnType> types = input.types();
            return Stream.concat(
                            keys.stream().map(types::get), measures.stream().map(each -> each.type(types)))
                    .toList();
        }
    }

    /** The first {@code limit} rows in an order. It holds about that many at a time. */
    record Sort(Plan input, List<SortKey> keys, long limit) implements Plan {
        @Override
        public List<ColumnType> types() {
            return input.types();
        }
    }

    record Limit(Plan input, long offset, long limit) implements Plan {
        @Override
        public List<ColumnType> types() {
            return input.types();
        }
    }

    /**
     * A hash join, which holds {@code build} in memory and streams {@code probe} past it. With no keys, every pair is a
     * candidate.
     *
     * @param residual what else a pair must pass to match, over the probe's columns and then the build's
     */
    record Join(
            JoinKind kind,
            Plan probe,
            Plan build,
            List<JoinKey> keys,
            @Nullable Expr residual) implements Plan {
        @Override
        public List<ColumnType> types() {
            return kind == JoinKind.SEMI || kind == JoinKind.ANTI
                    ? probe.types()
                    : Stream.concat(probe.types().stream(), build.types().stream())
                            .toList();
        }
    }

    /** The probe is the left side. {@code SEMI} and {@code ANTI} give its rows that have a match, or have none. */
    enum JoinKind {
        INNER,
        LEFT,
        RIGHT,
        FULL,
        SEMI,
        ANTI
    }

    /** Two columns that must be equal. Their types are {@linkplain ColumnType#isStoredLike stored alike}. */
    record JoinKey(int probe, int build, boolean nullsMatch) {}

    /** The rows of every input. Their columns have the same types. */
    record Concat(List<Plan> inputs) implements Plan {
        @Override
        public List<ColumnType> types() {
            return inputs.getFirst().types();
        }
    }
}
