package dev.basalt.sql.rows;

import dev.basalt.model.ColumnType;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Pairs of numbers, summed about their means so that large values with small differences lose no precision. */
record Moments(double count, double meanX, double meanY, double xx, double yy, double xy) {
    private static Moments of(double x, double y) {
        // Zero, unless the value is infinite or NaN.
        return new Moments(1, x, y, x * 0, y * 0, x * 0 + y * 0);
    }

    private Moments with(Moments other) {
        double total = count + other.count;
        double dx = other.meanX - meanX;
        double dy = other.meanY - meanY;
        double weight = count * other.count / total;
        return new Moments(
                total,
                meanX + dx * other.count / total,
                meanY + dy * other.count / total,
                xx + other.xx + dx * dx * weight,
                yy + other.yy + dy * dy * weight,
                xy + other.xy + dx * dy * weight);
    }

    /** A statistic of (y, x), or of one number that stands for both; null for any other aggregate. */
    static @Nullable Function<Moments, @Nullable Object> formula(String name) {
        return switch (name) {
            case "VAR_POP", "COVAR_POP" -> m -> m.xy / m.count;
            case "VAR_SAMP", "VARIANCE", "COVAR_SAMP" -> m -> m.count < 2 ? null : m.xy / (m.count - 1);
            case "STDDEV_POP" -> m -> Math.sqrt(m.xy / m.count);
            case "STDDEV_SAMP", "STDDEV" -> m -> m.count < 2 ? null : Math.sqrt(m.xy / (m.count - 1));
            case "CORR" -> m -> m.xx == 0 || m.yy == 0 ? null : m.xy / Math.sqrt(m.xx * m.yy);
            case "REGR_AVGX" -> m -> m.meanX;
            case "REGR_AVGY" -> m -> m.meanY;
            case "REGR_SXX" -> m -> m.xx;
            case "REGR_SYY" -> m -> m.yy;
            case "REGR_SXY" -> m -> m.xy;
            case "REGR_SLOPE" -> m -> m.xx == 0 ? null : m.xy / m.xx;
            case "REGR_INTERCEPT" -> m -> m.xx == 0 ? null : m.meanY - m.meanX * m.xy / m.xx;
            case "REGR_R2" -> m -> m.xx == 0 ? null : m.yy == 0 ? 1 : m.xy * m.xy / (m.xx * m.yy);
            default -> null;
        };
    }

    static Fold<Moments> fold(int columnY, int columnX, Function<Moments, @Nullable Object> formula) {
        return Fold.of(
                ColumnType.DOUBLE,
                row -> row[columnX] instanceof Number x && row[columnY] instanceof Number y
                        ? of(x.doubleValue(), y.doubleValue())
                        : null,
                Moments::with,
                formula);
    }
}
