package dev.basalt.query.plan;

import dev.basalt.scan.ColumnBatch;
import java.util.List;

/** Where one thread puts its share of a pipeline's rows. */
interface Sink {
    void add(ColumnBatch batch);

    /** Asked before each split. */
    default List<Hint> hints() {
        return List.of();
    }
}
