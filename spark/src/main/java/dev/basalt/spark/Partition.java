package dev.basalt.spark;

import dev.basalt.model.KeyRange;
import org.apache.spark.sql.connector.read.InputPartition;
import org.jspecify.annotations.Nullable;

/** A range of keys in one store. */
final class Partition implements InputPartition {
    final int shard;
    private final byte[] start;
    private final byte @Nullable [] end;

    Partition(int shard, KeyRange range) {
        this.shard = shard;
        this.start = range.start();
        this.end = range.end();
    }

    KeyRange range() {
        return KeyRange.between(start, end);
    }
}
