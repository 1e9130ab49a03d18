package dev.basalt.query.plan;

import dev.basalt.model.ColumnType;
import dev.basalt.model.Filter;
import dev.basalt.query.rows.Contenders;
import dev.basalt.query.rows.HeldRows;
import dev.basalt.query.rows.SortKey;
import dev.basalt.scan.ColumnBatch;
import dev.basalt.scan.ColumnVector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One thread's share of a {@link Plan.Sort}. Under a limit, it cuts its rows down to the limit now and then. The last
 * row that it kept is then a bar, which later rows must reach in the first key, and which the scan is told of.
 */
final class Sorting implements Sink {
    private static final int LEAST_SURPLUS = 64;

    private final Plan.Sort plan;
    private final List<ColumnType> types;
    private final Context context;
    private final Contenders contenders;
    private HeldRows rows;
    private List<Hint> hints = List.of();

    private Sorting(Plan.Sort plan, Context context) {
        this.plan = plan;
        this.types = plan.types();
        this.context = context;
        this.contenders = new Contenders(plan.keys(), types, plan.limit());
        this.rows = new HeldRows(types, context.memory());
    }

    static Pipeline run(Plan.Sort plan, Pipeline input, Context context) {
        if (plan.limit() == 0) {
            return Pipeline.of(() -> null);
        }
        Pipeline splits = plan.limit() == Plan.ALL_ROWS ? input : fromBothEnds(input);
        List<Sorting> shares = context.threads().drain(splits, () -> new Sorting(plan, context));
        Sorting total = shares.getFirst();
        for (Sorting share : shares.subList(1, shares.size())) {
            total.rows.addAll(share.rows.batches());
            share.rows.close();
        }
        return Pipeline.of(total.rows.batches(total.order(), (int) Math.min(plan.limit(), total.rows.size())));
    }

    /** Data often rises or falls with its key, and then the first rows in any order lie at one of its ends. */
    private static Pipeline fromBothEnds(Pipeline input) {
        int last = input.splitCount() - 1;
        return input.through(
                reader -> (index, hints) -> reader.split(index % 2 == 1 ? index / 2 : last - index / 2, hints));
    }

    private int[] order() {
        return rows.order(plan.keys(), plan.limit(), context.cancellation()::check);
    }

    @Override
    public void add(ColumnBatch batch) {
        int count = contenders.choose(batch);
        if (count == 0) {
            return;
        }
        rows.add(batch, contenders.rows(), count);
        if (rows.size() - plan.limit() >= Math.max(plan.limit(), LEAST_SURPLUS) || isFull()) {
            cut();
        }
    }

    private boolean isFull() {
        return rows.size() > plan.limit()
                && !contenders.hasBar()
                && !plan.keys().isEmpty();
    }

    private void cut() {
        int[] order = order();
        int limit = (int) plan.limit();
        HeldRows kept = new HeldRows(types, context.memory());
        kept.addAll(rows.batches(order, limit));
        rows.close();
        rows = kept;
        if (plan.keys().isEmpty()) {
            return;
        }
        SortKey key = plan.keys().getFirst();
        ColumnVector bar = contenders.bar();
        kept.read(key.column(), new int[] {limit - 1}, 1, bar);
        Object value = bar.get(0);
        hints = value == null && !key.nullsFirst()
                ? List.of()
                : List.of(new Hint(key.column(), name -> reaching(value, key, name)));
    }

    private Filter reaching(@Nullable Object bar, SortKey key, String column) {
        if (bar == null) {
            return Filter.isNull(column);
        }
        Filter values = key.descending() ? Filter.atLeast(column, bar) : Filter.atMost(column, bar);
        return key.nullsFirst() ? values.or(Filter.isNull(column)) : values;
    }

    @Override
    public List<Hint> hints() {
        return hints;
    }
}
