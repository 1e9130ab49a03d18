package dev.basalt.formats.bson;

import dev.basalt.model.ColumnType;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a top-level value is, as far as that decides its column's type. */
enum Kind {
    BOOLEAN(ColumnType.BOOLEAN),
    INT(ColumnType.INT),
    /** One that a double holds exactly. */
    LONG(ColumnType.LONG),
    LARGE_LONG(ColumnType.LONG),
    DOUBLE(ColumnType.DOUBLE),
    DECIMAL(ColumnType.DECIMAL),
    TEXT(ColumnType.TEXT),
    OBJECT_ID(ColumnType.TEXT),
    UUID(ColumnType.TEXT),
    BYTES(ColumnType.BYTES),
    DATE(ColumnType.DATE),
    TIMESTAMP(ColumnType.TIMESTAMP),
    TIMESTAMP_NANOS(ColumnType.TIMESTAMP_NANOS),
    INSTANT(ColumnType.INSTANT),
    INSTANT_NANOS(ColumnType.INSTANT_NANOS),
    JSON(ColumnType.JSON);

    /** Begins the name of the one member of a document that stands for a value which BSON has no type for. */
    static final String WRAPPER_PREFIX = "_basalt_";

    @SuppressWarnings("ImmutableEnumChecker") // A record of an enum and two ints.
    final ColumnType type;

    final String wrapper;

    Kind(ColumnType type) {
        this.type = type;
        wrapper = WRAPPER_PREFIX + type;
    }

    /** Null unless values of such a type are ever wrapped. */
    static @Nullable Kind ofWrapper(String name) {
        for (Kind kind : Wrapped.KINDS) {
            if (kind.wrapper.equals(name)) {
                return kind;
            }
        }
        return null;
    }

    /** The one type that holds all these exactly, with JSON as the last resort. */
    static ColumnType typeOf(Set<Kind> kinds) {
        if (kinds.size() <= 1) {
            return kinds.isEmpty() ? ColumnType.TEXT : kinds.iterator().next().type;
        }
        if (EnumSet.of(INT, LONG, LARGE_LONG).containsAll(kinds)) {
            return ColumnType.LONG;
        }
        if (EnumSet.of(INT, LONG, DOUBLE).containsAll(kinds)) {
            return ColumnType.DOUBLE;
        }
        if (EnumSet.of(INT, LONG, LARGE_LONG, DECIMAL).containsAll(kinds)) {
            return ColumnType.DECIMAL;
        }
        return EnumSet.of(INSTANT, INSTANT_NANOS).containsAll(kinds) ? ColumnType.INSTANT_NANOS : ColumnType.JSON;
    }

    private static final class Wrapped {
        static final List<Kind> KINDS =
                List.of(DATE, TIMESTAMP, TIMESTAMP_NANOS, INSTANT, INSTANT_NANOS, DECIMAL, JSON);
    }
}
