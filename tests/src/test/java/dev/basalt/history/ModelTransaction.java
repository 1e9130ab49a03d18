package dev.basalt.history;

import dev.basalt.Transaction;
import dev.basalt.history.ModelTable.Entry;
import dev.basalt.history.ModelTable.Write;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;

/** An open transaction, and what it takes to say whether its commit must fail, must succeed, or may do either. */
final class ModelTransaction implements Reads.Observer {
    /** By the places of one table's keys. */
    private static final class Marks {
        final BitSet ownWrites = new BitSet();
        /** Read from the store, and not from the transaction's own writes. */
        final BitSet observed = new BitSet();
        /** Whatever any read covered, and a place more on each side for the gaps between keys. */
        final BitSet near = new BitSet();

        final BitSet outsideWrites = new BitSet();
    }

    final Transaction transaction;
    final long beganMillis;
    /** The tables as the transaction sees them. */
    final List<ModelTable> tables;

    final List<Write> writes = new ArrayList<>();
    private final List<ModelTable> atStart;
    private final Map<Integer, Marks> marks = new HashMap<>();
    private long earliestExpiry = ModelTable.NEVER;

    ModelTransaction(Transaction transaction, List<ModelTable> live, long nowMillis) {
        this.transaction = transaction;
        this.beganMillis = nowMillis;
        this.tables = live.stream().map(ModelTable::copy).toList();
        this.atStart = live.stream().map(ModelTable::copy).toList();
    }

    private Marks marks(ModelTable table) {
        return marks.computeIfAbsent(table.id, _ -> new Marks());
    }

    @Override
    public void read(ModelTable table, int from, int to) {
        Marks of = marks(table);
        BitSet places = new BitSet();
        places.set(from, to);
        places.andNot(of.ownWrites);
        of.observed.or(places);
        of.near.set(Math.max(0, from - 1), to + 1);
        for (Entry entry : table.rows.subMap(from, to).values()) {
            if (entry.expiresAt() > beganMillis) {
                earliestExpiry = Math.min(earliestExpiry, entry.expiresAt());
            }
        }
    }

    @Override
    public void readIndex(ModelTable table) {
        marks(table).near.set(0, table.keys.size());
    }

    void ownWrite(Write write) {
        write.table().apply(write);
        marks(write.table()).ownWrites.set(write.from(), write.to());
        writes.add(write);
    }

    void outsideWrite(Write write) {
        marks(write.table()).outsideWrites.set(write.from(), write.to());
    }

    /** Whether running it at the moment of its commit would have read anything else. */
    boolean mustFail(IntFunction<ModelTable> live, long nowMillis) {
        return !writes.isEmpty()
                && atStart.stream().anyMatch(then -> {
                    ModelTable now = live.apply(then.id);
                    return marks(then).observed.stream()
                            .anyMatch(place -> now == null
                                    || !Objects.equals(
                                            ModelTable.comparable(now.row(then.live(place, beganMillis))),
                                            ModelTable.comparable(now.row(now.live(place, nowMillis)))));
                });
    }

    boolean mustSucceed(IntFunction<ModelTable> live, long nowMillis) {
        return writes.isEmpty()
                || (earliestExpiry > nowMillis
                        && atStart.stream()
                                .map(table -> Map.entry(table.id, marks(table)))
                                .allMatch(table -> live.apply(table.getKey()) == null
                                        ? table.getValue().near.isEmpty()
                                        : !table.getValue().near.intersects(table.getValue().outsideWrites)));
    }
}
