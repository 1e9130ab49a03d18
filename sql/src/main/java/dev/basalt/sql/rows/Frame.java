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

/** Which rows of its partition each row sees. */
public record Frame(Unit unit, Bound start, Bound end, Exclusion exclusion) {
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
     * @param offset how far after the current row, or before if negative; null for no bound
     * @param months whether a range of times counts months rather than seconds
     */
    public record Bound(@Nullable BigDecimal offset, boolean months) {}

    /** The rows as pairs of a start and an end, in order. A pair may be empty. */
    int[] spans(Partition partition, int row) {
        int from = start.offset == null ? 0 : edge(start.offset, start.months, partition, row, 0);
        int to =
                Math.max(from, end.offset == null ? partition.size() : edge(end.offset, end.months, partition, row, 1));
        if (exclusion == Exclusion.NOTHING) {
            return new int[] {from, to};
        }
        boolean alone = exclusion == Exclusion.CURRENT_ROW;
        int gap = Math.clamp(alone ? row : partition.firstPeer(row), from, to);
        int afterGap = Math.clamp(alone ? row + 1 : partition.afterPeers(row), from, to);
        return exclusion == Exclusion.TIES && row >= from && row < to
                ? new int[] {from, gap, row, row + 1, afterGap, to}
                : new int[] {from, gap, afterGap, to};
    }

    /** The first row at the offset or, with {@code past} as 1, the first beyond it. */
    private int edge(BigDecimal offset, boolean months, Partition partition, int row, int past) {
        if (unit == Unit.RANGE && offset.signum() != 0) {
            return rangeEdge(offset, months, partition, row, past);
        }
        long steps = offset.min(FARTHEST).max(FARTHEST.negate()).longValue() + past;
        return unit == Unit.ROWS
                ? Math.clamp(row + steps, 0, partition.size())
                : partition.startOf(partition.groupOf(row) + steps);
    }

    private static int rangeEdge(BigDecimal offset, boolean months, Partition partition, int row, int past) {
        SortKey key = partition.order.getFirst();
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
