package dev.basalt.compaction;

import dev.basalt.core.RangeSet;
import dev.basalt.model.KeyRange;
import java.util.List;

/** One step of compaction, as a value: the planner decides, and {@link Compactor} does the I/O. */
public sealed interface Plan {
    /** The row-form bytes that the step reads. */
    long inputBytes();

    /** Nothing older overlaps this whole file, so a manifest edit puts it in the base. */
    record Move(Run from, Slice slice) implements Plan {
        @Override
        public long inputBytes() {
            return 0;
        }
    }

    /** Rewrites upper runs that are adjacent in age, newest first, as one. */
    record Merge(List<Run> runs) implements Plan {
        @Override
        public long inputBytes() {
            return runs.stream().mapToLong(Run::rowBytes).sum();
        }
    }

    /**
     * Rewrites everything in a key range as new base files, and drops what is deleted or expired.
     *
     * @param range cuts through no base file
     * @param cold the keys that are written as stripes
     */
    record Settle(KeyRange range, RangeSet cold, long inputBytes) implements Plan {}
}
