package dev.basalt.formats.parquet;

import dev.basalt.core.row.Values;
import dev.basalt.formats.binary.SourceType;
import dev.basalt.model.ColumnType;
import dev.hardwood.internal.reader.Page;
import dev.hardwood.metadata.LogicalType;
import dev.hardwood.schema.ColumnSchema;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.LocalDate;

/** What each of Parquet's scalar types is read as. */
final class LeafTypes {
    private static final long JULIAN_DAY_OF_1970 = 2_440_588;
    private static final long MICROS_PER_DAY = 86_400_000_000L;

    private LeafTypes() {}

    /** The pages are read only for INT96, whose unit depends on its values. */
    static SourceType of(ColumnSchema column, Pages pages) throws IOException {
        return switch (column.logicalType()) {
            case LogicalType.StringType _, LogicalType.EnumType _ -> SourceType.TEXT;
            case LogicalType.JsonType _ -> SourceType.json();
            case LogicalType.UuidType _ -> SourceType.uuid();
            case LogicalType.DateType _ -> SourceType.DATE;
            case LogicalType.DecimalType type -> SourceType.decimal(type.precision(), type.scale());
            case LogicalType.TimestampType type -> SourceType.timestamp(digits(type.unit()), type.isAdjustedToUTC());
            case LogicalType.TimeType type -> SourceType.time(digits(type.unit()));
            case LogicalType.IntervalType _ -> SourceType.interval();
            case LogicalType.IntType type when !type.isSigned() -> SourceType.unsigned(type.bitWidth());
            case LogicalType.Float16Type _ ->
                SourceType.ofBytes(
                        ColumnType.FLOAT,
                        (bytes, at, length, _) -> Values.sortable(Float.float16ToFloat(
                                littleEndian(bytes, at, length).getShort())));
            case null, default ->
                switch (column.type()) {
                    case BOOLEAN -> SourceType.BOOLEAN;
                    case INT32 -> SourceType.INT;
                    case INT64 -> SourceType.LONG;
                    case FLOAT -> SourceType.FLOAT;
                    case DOUBLE -> SourceType.DOUBLE;
                    case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> SourceType.BYTES;
                    case INT96 -> int96(needsNanos(pages));
                };
        };
    }

    private static int digits(LogicalType.TimeUnit unit) {
        return switch (unit) {
            case MILLIS -> 3;
            case MICROS -> 6;
            case NANOS -> 9;
        };
    }

    private static ByteBuffer littleEndian(byte[] bytes, int at, int length) {
        return ByteBuffer.wrap(bytes, at, length).order(ByteOrder.LITTLE_ENDIAN);
    }

    private static boolean needsNanos(Pages pages) throws IOException {
        while (pages.next() > 0) {
            Page page = pages.decoded();
            byte[][] values = ((Page.ByteArrayPage) page).values();
            for (int i = 0; i < page.size(); i++) {
                if (!page.isNull(i) && littleEndian(values[i], 0, Long.BYTES).getLong() % 1000 != 0) {
                    return true;
                }
            }
        }
        return false;
    }

    /** Nanoseconds of the day, then a Julian day. */
    private static SourceType int96(boolean nanos) {
        return SourceType.ofBytes(nanos ? ColumnType.TIMESTAMP_NANOS : ColumnType.TIMESTAMP, (bytes, at, length, _) -> {
            ByteBuffer parts = littleEndian(bytes, at, length);
            long ofDay = parts.getLong();
            long day = parts.getInt() - JULIAN_DAY_OF_1970;
            try {
                if (nanos) {
                    return Math.addExact(Math.multiplyExact(day, MICROS_PER_DAY * 1000), ofDay);
                }
                // Spark adds the Julian offset in microseconds, which wraps for its last years. This wraps back.
                return Math.addExact(Math.multiplyExact(day + JULIAN_DAY_OF_1970, MICROS_PER_DAY), ofDay / 1000)
                        - JULIAN_DAY_OF_1970 * MICROS_PER_DAY;
            } catch (ArithmeticException e) {
                throw SourceType.cannotHold(
                        "INT96 timestamp",
                        "of " + LocalDate.ofEpochDay(day),
                        nanos
                                ? "the column has nanoseconds, which reach from 1678 to 2261"
                                : "it is too far from 1970");
            }
        });
    }
}
