package dev.basalt.query.group;

import dev.basalt.model.ColumnType;
import dev.basalt.query.rows.QueryMemory;
import dev.basalt.scan.BatchCursor;
import dev.basalt.scan.ColumnBatch;
import dev.basalt.scan.ColumnVector;
import java.util.List;

/** The distinct pairs of a group and a column's value. They reach the accumulators once every thread's are merged. */
final class DistinctValues {
    private final int column;
    private final Input value;
    private final boolean grouped;
    private final Grouper pairs;
    private final Accumulators accumulators;
    private final ColumnVector[] vectors;
    private final ColumnBatch pair;

    DistinctValues(int column, ColumnType type, boolean grouped, QueryMemory memory) {
        this.column = column;
        this.value = new Input(0, type);
        this.grouped = grouped;
        this.pairs = new Grouper(List.of(type, ColumnType.INT), grouped ? List.of(0, 1) : List.of(0), false, memory);
        this.accumulators = new Accumulators(memory);
        this.vectors = new ColumnVector[] {new ColumnVector(type), new ColumnVector(ColumnType.INT)};
        this.pair = new ColumnBatch(vectors);
    }

    Accumulators.Reader measure(Measure measure) {
        return accumulators.measure(measure, value);
    }

    void add(ColumnBatch batch, Groups groups) {
        vectors[0] = batch.column(column);
        if (grouped) {
            Grouper.widen(groups.ids(), batch.size(), vectors[1].longs());
        }
        pair.setSize(batch.size());
        pairs.assign(pair);
    }

    void merge(DistinctValues other, int[] groups) {
        BatchCursor theirs = other.pairs.keys();
        for (ColumnBatch batch = theirs.next(); batch != null; batch = theirs.next()) {
            for (int row = 0; grouped && row < batch.size(); row++) {
                long[] ids = batch.column(1).longs();
                ids[row] = groups[(int) ids[row]];
            }
            pairs.assign(batch);
        }
    }

    void finish(int groupCount) {
        accumulators.makeRoom(groupCount);
        Groups groups = new Groups();
        BatchCursor all = pairs.keys();
        for (ColumnBatch batch = all.next(); batch != null; batch = all.next()) {
            if (grouped) {
                int[] ids = groups.setEachRow();
                for (int row = 0; row < batch.size(); row++) {
                    ids[row] = (int) batch.column(1).getLong(row);
                }
            } else {
                groups.setOnlyGroup(batch.size());
            }
            accumulators.add(batch, groups);
        }
        accumulators.settle();
    }
}
