package dev.basalt.query.plan;

import dev.basalt.model.ColumnType;
import dev.basalt.model.Filter;
import dev.basalt.query.group.Grouper;
import dev.basalt.query.rows.HeldRows;
import dev.basalt.query.rows.QueryMemory;
import dev.basalt.scan.BatchCursor;
import dev.basalt.scan.ColumnBatch;
import dev.basalt.scan.ColumnVector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;

/** The build side of a hash join: its rows, and for each distinct key a chain of them. Any thread may probe it. */
final class JoinTable {
    static final int NO_ROW = -1;

    /** Beyond this, sorting the text costs more than codes are likely to save. */
    private static final int MAX_ENCODED_ROWS = 64 << 10;

    /** Up to this many distinct values of a key are passed to the probe's scan one by one. */
    private static final int MAX_HINTED_VALUES = 8;

    private static final Set<ColumnType.Kind> INTEGERS = Set.of(ColumnType.Kind.INT, ColumnType.Kind.LONG);

    final HeldRows rows;
    private final Plan.Join plan;
    private final Grouper keys;
    private final int[] firstOfKey;
    private final int[] nextOfRow;

    private record Share(HeldRows rows) implements Sink {
        @Override
        public void add(ColumnBatch batch) {
            rows.add(batch);
        }
    }

    JoinTable(Plan.Join plan, Pipeline build, Context context) {
        this.plan = plan;
        List<ColumnType> types = plan.build().types();
        QueryMemory memory = context.memory();
        List<Share> shares = context.threads().drain(build, () -> new Share(new HeldRows(types, memory)));
        rows = shares.getFirst().rows;
        for (Share share : shares.subList(1, shares.size())) {
            rows.addAll(share.rows.batches());
            share.rows.close();
        }
        if (rows.size() <= MAX_ENCODED_ROWS) {
            rows.encodeText();
        }
        keys = new Grouper(types, plan.keys().stream().map(Plan.JoinKey::build).toList(), true, memory);
        nextOfRow = memory.resize(new int[0], rows.size());
        BatchCursor batches = rows.batches();
        int done = 0;
        for (ColumnBatch batch = batches.next(); batch != null; batch = batches.next()) {
            context.cancellation().check();
            System.arraycopy(keys.assign(batch).ids(), 0, nextOfRow, done, batch.size());
            done += batch.size();
        }
        // The first slot is for rows of the probe that have no key here.
        firstOfKey = memory.resize(new int[0], keys.count() + 1L);
        Arrays.fill(firstOfKey, NO_ROW);
        for (int row = rows.size() - 1; row >= 0; row--) {
            int slot = nextOfRow[row] + 1;
            nextOfRow[row] = firstOfKey[slot];
            firstOfKey[slot] = row;
        }
    }

    Grouper finder() {
        return keys.finder(
                plan.probe().types(),
                plan.keys().stream().map(Plan.JoinKey::probe).toList());
    }

    boolean hasUniqueKeys() {
        return keys.count() == rows.size();
    }

    /** Gives each row of a probe's batch its first candidate. */
    void findFirst(Grouper finder, ColumnBatch batch, int[] candidates) {
        int[] ids = finder.assign(batch).ids();
        for (Plan.JoinKey key : plan.keys()) {
            if (!key.nullsMatch()) {
                Grouper.dropNulls(batch.column(key.probe()), ids);
            }
        }
        for (int row = 0; row < batch.size(); row++) {
            candidates[row] = firstOfKey[ids[row] + 1];
        }
    }

    int next(int row) {
        return nextOfRow[row];
    }

    /** What a row of the probe must pass to have any match, if that is little to say. */
    List<Hint> hints() {
        if (keys.count() > MAX_HINTED_VALUES) {
            return List.of();
        }
        List<Hint> hints = new ArrayList<>();
        for (Plan.JoinKey key : plan.keys()) {
            ColumnVector vector = new ColumnVector(plan.build().types().get(key.build()));
            ColumnType.Kind kind = plan.probe().types().get(key.probe()).kind();
            if (!key.nullsMatch()
                    && (vector.type().kind() == kind
                            || INTEGERS.containsAll(List.of(kind, vector.type().kind())))) {
                rows.read(key.build(), Arrays.copyOfRange(firstOfKey, 1, firstOfKey.length), keys.count(), vector);
                Object[] values = IntStream.range(0, keys.count())
                        .mapToObj(vector::get)
                        .filter(Objects::nonNull)
                        .toArray();
                hints.add(new Hint(key.probe(), column -> Filter.in(column, values)));
            }
        }
        return hints;
    }
}
