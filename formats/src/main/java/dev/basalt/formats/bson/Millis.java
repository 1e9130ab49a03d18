package dev.basalt.formats.bson;

import dev.basalt.core.row.Decimals;
import dev.basalt.formats.binary.SourceType;
import dev.basalt.model.ColumnType;
import java.time.Instant;
import java.util.OptionalLong;

/** Between BSON's one type of time, which counts milliseconds, and our dates and timestamps. */
final class Millis {
    private static final long PER_DAY = 86_400_000;

    private Millis() {}

    /** Empty if they cannot say it exactly. */
    static OptionalLong of(long stored, ColumnType type) {
        if (type.kind() == ColumnType.Kind.DATE) {
            return stored == (int) stored ? OptionalLong.of(stored * PER_DAY) : OptionalLong.empty();
        }
        return stored % ticks(type) == 0 ? OptionalLong.of(stored / ticks(type)) : OptionalLong.empty();
    }

    static long toStored(long millis, ColumnType type) {
        boolean isDate = type.kind() == ColumnType.Kind.DATE;
        long stored = isDate ? millis / PER_DAY : millis * ticks(type);
        if ((isDate ? stored * PER_DAY : stored / ticks(type)) != millis) {
            throw SourceType.cannotHold("date", Instant.ofEpochMilli(millis), "the column is " + type);
        }
        return stored;
    }

    private static long ticks(ColumnType type) {
        return Decimals.powerOfTen(type.scale() - 3);
    }
}
