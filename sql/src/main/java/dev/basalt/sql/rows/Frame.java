package dev.basalt.sql.rows;

import dev.basalt.query.rows.SortKey;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/**
 * Which rows of its partition each row sees.
 *
 * @param key what the offsets of a range are added to, if it has any
 */
public record Frame(
        Unit unit,
        Bound start,
        Bound end,
        Exclusion exclusion,
        @Nullable SortKey key) {
    private static final BigDecimal FARTHEST = BigDecimal.valueOf(Integer.MAX_VALUE);

    /** What offsets count. */
    public enum Unit {
        ROWS,
        GROUPS,
        RANGE
    }

    /** What is left out around the current row. */
    public enum Exclusion {
        NOTHING,
        CURRENT_ROW,
        GROUP,
        TIES
    }

    /**
     * One end of a frame.
     *
     * @param offset how far after the current row, or before if negative; null for no bound
     * @param months whether a range of times counts months rather than seconds
     * @param steps the offset as a count of rows or groups
     */
    public record Bound(@Nullable BigDecimal offset, boolean months, long steps) {
        public static Bound of(@Nullable BigDecimal offset, boolean months) {
            return new Bound(
                    offset,
                    months,
                    offset == null
                            ? 0
                            : offset.min(FARTHEST).max(FARTHEST.negate()).longValue());
        }
    }

    /** The rows as pairs of a start and an end, in order. A pair may be empty. */
    int[] spans(Partition partition, int row) {
        int from = start.offset == null ? 0 : edge(start, partition, row, 0);
        int to = Math.max(from, end.offset == null ? partition.size() : edge(end, partition, row, 1));
        if (exclusion == Exclusion.NOTHING) {
            return new int[] {from, to};
        }
        boolean alone = exclusion == Exclusion.CURRENT_ROW;
        int gap = Math.clamp(alone ? row : partition.firstPeer(row), from, to);
        int afterGap = Math.clamp(alone ? row + 1 : partition.afterPeers(row), from, to);
        return exclusion == Exclusion.TIES
                ? new int[] {from, gap, Math.clamp(row, from, to), Math.clamp(row + 1, from, to), afterGap, to}
                : new int[] {from, gap, afterGap, to};
    }

    /** The first row at the offset or, with {@code past} as 1, the first beyond it. */
    private int edge(Bound bound, Partition partition, int row, int past) {
        if (key != null && bound.offset != null && bound.offset.signum() != 0) {
            return rangeEdge(key, bound.offset, bound.months, partition, row, past);
        }
        long steps = bound.steps + past;
        return unit == Unit.ROWS
                ? Math.clamp(row + steps, 0, partition.size())
                : partition.startOf(partition.groupOf(row) + steps);
    }

    private static int rangeEdge(
            SortKey key, BigDecimal offset, boolean months, Partition partition, int row, int past) {

        Object own = partition.rows.get(row)[key.column()];
        if (own == null) {
            return partition.startOf((long) partition.groupOf(row) + past);
        }
        Object target = moved(position(own), key.descending() ? offset.negate() : offset, months);
        int low = 0;
        int high = partition.size();
        while (low < high) {
            int middle = (low + high) >>> 1;
            Object value = partition.rows.get(middle)[key.column()];
            int sign = value == null
                    ? key.nullsFirst() ? -1 : 1
                    : Integer.signum(RowValues.compare(position(value), target)) * (key.descending() ? -1 : 1);
            if (sign < past) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    /** A value in a form that an offset can be added to. */
    private static Object position(Object value) {
        return switch (value) {
            case Double _, Float _ -> Double.valueOf(((Number) value).doubleValue());
            case Number number -> Folds.exact(number);
            case LocalDate day -> day.atStartOfDay();
            case Instant instant -> LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
            default -> value;
        };
    }

    private static Object moved(Object position, BigDecimal offset, boolean months) {
        if (!(position instanceof LocalDateTime time)) {
            return position instanceof Double number
                    ? Double.valueOf(number + offset.doubleValue())
                    : ((BigDecimal) position).add(offset);
        }
        try {
            BigDecimal whole = offset.setScale(0, RoundingMode.DOWN);
            return months
                    ? time.plusMonths(whole.longValueExact())
                    : time.plusSeconds(whole.longValueExact())
                            .plusNanos(offset.subtract(whole).movePointRight(9).longValue());
        } catch (DateTimeException | ArithmeticException _) {
            return offset.signum() < 0 ? LocalDateTime.MIN : LocalDateTime.MAX;
        }
    }
}
