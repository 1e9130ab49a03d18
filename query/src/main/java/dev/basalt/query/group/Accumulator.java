package dev.basalt.query.group;

import dev.basalt.columnar.kernel.Kernels;
import dev.basalt.scan.ColumnBatch;

/** One thread's running value for each group, in arrays indexed by group id. */
interface Accumulator {
    Kernels KERNELS = Kernels.best();

    /** Makes room for the groups below {@code capacity}, which never shrinks. */
    void grow(int capacity);

    void add(ColumnBatch batch, Groups groups);

    /** Brings in whatever {@link #add} has put off. Called before merging or reading. */
    default void settle() {}

    /** Adds some groups of another accumulator of the same kind, which is only read. */
    void merge(Accumulator other, Moves moves);
}
