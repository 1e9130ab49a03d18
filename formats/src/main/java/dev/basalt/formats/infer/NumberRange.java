package dev.basalt.formats.infer;

import dev.basalt.core.row.Decimals;
import dev.basalt.formats.text.NumberScanner;
import dev.basalt.formats.text.NumberText;
import dev.basalt.model.ColumnType;
import dev.basalt.model.Limits;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** The narrowest type that holds a column's numbers unchanged, as they read with one decimal mark. */
final class NumberRange {
    /** Below this, every number has a double of its own. */
    private static final long FEW_DIGITS = 1_000_000_000_000_000L;

    private boolean fractional;
    /** As {@link NumberScanner#group()}, of the first cell that has one. */
    private int group;
    /** Whether some cell has both groups and a fraction, as no list, code or address would. */
    private boolean groupsProved;
    /** Whether a double would drop a zero that was written, as in 12.50. */
    private boolean trailingZeros;

    private boolean beyondLong;
    private boolean beyondShortDecimal;
    private boolean beyondDouble;
    private boolean beyondDecimal;
    private int leastScale = Integer.MAX_VALUE;
    private int mostScale = Integer.MIN_VALUE;

    /** Takes in a number of up to 18 digits that was written with no exponent and no groups. */
    void add(long unscaled, int scale) {
        addScale(scale);
        trailingZeros |= scale > 1 && unscaled % 10 == 0;
        if (!beyondDouble && Math.abs(unscaled) >= FEW_DIGITS) {
            beyondDouble = !NumberText.survivesDouble(BigDecimal.valueOf(unscaled, scale));
        }
    }

    static boolean hasFewDigits(long magnitude) {
        return magnitude < FEW_DIGITS;
    }

    void add(NumberScanner number) {
        group = group == 0 ? number.group() : group;
        groupsProved |= number.group() != 0 && number.hasFraction();
        if (number.isShort() && !number.hasExponent() && number.scale() <= Decimals.LONG_DIGITS) {
            add(number.unscaled(), number.scale());
            return;
        }
        BigDecimal value = number.decimal();
        addScale(value.scale());
        fractional |= number.hasExponent();
        beyondLong |= value.unscaledValue().bitLength() >= Long.SIZE;
        beyondShortDecimal |= !number.isShort() || value.scale() > Decimals.LONG_DIGITS;
        beyondDouble = beyondDouble || !NumberText.survivesDouble(value);
        beyondDecimal |= value.precision() > Limits.DECIMAL_DIGITS || Math.abs(value.scale()) > Decimals.MAX_SCALE;
    }

    private void addScale(int scale) {
        fractional |= scale != 0;
        leastScale = Math.min(leastScale, scale);
        mostScale = Math.max(mostScale, scale);
    }

    void add(NumberRange other) {
        fractional |= other.fractional;
        group = group == 0 ? other.group : group;
        groupsProved |= other.groupsProved;
        trailingZeros |= other.trailingZeros;
        beyondLong |= other.beyondLong;
        beyondShortDecimal |= other.beyondShortDecimal;
        beyondDouble |= other.beyondDouble;
        beyondDecimal |= other.beyondDecimal;
        leastScale = Math.min(leastScale, other.leastScale);
        mostScale = Math.max(mostScale, other.mostScale);
    }

    boolean hasFractions() {
        return mostScale > 0;
    }

    boolean isGrouped() {
        return group != 0;
    }

    int group() {
        return group;
    }

    boolean areGroupsProved() {
        return groupsProved;
    }

    /** Null if no type holds them all. */
    @Nullable
    ColumnType type(boolean infinite) {
        if (!infinite && !fractional && !beyondLong) {
            return ColumnType.LONG;
        }
        if (infinite || beyondDecimal) {
            return beyondDouble || !(infinite || fractional) ? null : ColumnType.DOUBLE;
        }
        if (fractional && !beyondDouble && !trailingZeros) {
            return ColumnType.DOUBLE;
        }
        return leastScale == mostScale && leastScale > 0 && !beyondShortDecimal
                ? ColumnType.decimal(Decimals.LONG_DIGITS, mostScale)
                : ColumnType.DECIMAL;
    }
}
