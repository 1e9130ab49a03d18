package dev.basalt.query;

import dev.basalt.scan.ColumnBatch;

/** Where one thread puts its share of a scan. The shares are merged when the scan is over. */
interface Sink<S extends Sink<S>> {
    void add(ColumnBatch batch);

    /** Takes in all that another thread's sink was given. That one is not used afterwards. */
    void merge(S other);
}
