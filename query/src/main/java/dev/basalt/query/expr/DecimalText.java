package dev.basalt.query.expr;

import dev.basalt.core.row.Decimals;
import dev.basalt.model.ColumnType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;

/** Casts text to a decimal. Plain digits that fit a long, as most do, never become objects. */
final class DecimalText implements RowFunction.Body {
    private final ColumnType type;
    private long unscaled;
    private int scale;

    private DecimalText(ColumnType type) {
        this.type = type;
    }

    static Expr cast(Expr text, ColumnType to) {
        return new RowFunction(to, List.of(text), true, () -> new DecimalText(to));
    }

    @Override
    public void apply(Call call) {
        boolean plain = readPlain(call.array(0), call.start(0), call.end(0));
        int missingPlaces = type.scale() - scale;
        if (plain && type.equals(ColumnType.DECIMAL)) {
            call.giveDecimal(unscaled, scale);
        } else if (plain
                && type.isStoredAsLong()
                && missingPlaces >= 0
                && Math.abs(unscaled) < Decimals.powerOfTen(type.precision() - missingPlaces)) {
            call.give(unscaled * Decimals.powerOfTen(missingPlaces));
        } else {
            BigDecimal number = DecimalMath.bounded(Spelling.parseDecimal(call.text(0)));
            call.giveValue(Casts.fitted(number, type, RoundingMode.HALF_UP));
        }
    }

    private boolean readPlain(byte[] text, int from, int to) {
        boolean negative = from < to && text[from] == '-';
        int digits = 0;
        int point = -1;
        long value = 0;
        for (int at = negative ? from + 1 : from; at < to; at++) {
            if (text[at] >= '0' && text[at] <= '9' && digits < Decimals.LONG_DIGITS) {
                value = 10 * value + text[at] - '0';
                digits++;
            } else if (text[at] == '.' && point < 0) {
                point = digits;
            } else {
                return false;
            }
        }
        unscaled = negative ? -value : value;
        scale = point < 0 ? 0 : digits - point;
        return digits > 0;
    }
}
