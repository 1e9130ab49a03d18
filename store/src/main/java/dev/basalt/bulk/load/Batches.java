package dev.basalt.bulk.load;

import dev.basalt.scan.ByteStrings;
import dev.basalt.scan.ColumnBatch;
import dev.basalt.scan.ColumnVector;

/** Copies rows between batches of the same types. */
public final class Batches {
    private Batches() {}

    /** Adds rows {@code from} up to {@code to} to the end of {@code target}, and returns the bytes of their strings. */
    public static long append(ColumnBatch batch, int from, int to, ColumnBatch target) {
        long bytes = 0;
        for (int column = 0; column < batch.width(); column++) {
            ColumnVector source = batch.column(column);
            ColumnVector copy = target.column(column);
            boolean isLong = source.type().isStoredAsLong();
            ByteStrings strings = source.strings();
            for (int row = from, at = target.size(); row < to; row++, at++) {
                long value = source.getLong(row);
                if (source.isNull(row)) {
                    copy.setNull(at);
                } else if (isLong) {
                    copy.longs()[at] = value;
                } else {
                    int length = strings.length((int) value);
                    copy.longs()[at] = copy.strings().add(strings.array(), strings.offset((int) value), length);
                    bytes += length;
                }
            }
        }
        target.setSize(target.size() + to - from);
        return bytes;
    }
}
