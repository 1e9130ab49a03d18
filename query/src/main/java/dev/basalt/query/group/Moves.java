package dev.basalt.query.group;

import dev.basalt.scan.ColumnBatch;

/** Up to a batch of one aggregation's groups, each with the group of another that takes it in. */
final class Moves {
    final int[] from = new int[ColumnBatch.CAPACITY];
    final int[] to = new int[ColumnBatch.CAPACITY];
    int count;
}
