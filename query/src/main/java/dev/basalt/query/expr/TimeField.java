package dev.basalt.query.expr;

import static dev.basalt.scan.ColumnBatch.CAPACITY;

import dev.basalt.core.row.Decimals;
import dev.basalt.model.ColumnType;
import dev.basalt.model.ColumnType.Kind;
import dev.basalt.model.DataException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.temporal.IsoFields;
import java.util.List;
import java.util.Locale;
import java.util.function.LongUnaryOperator;

/** The parts of a time, for EXTRACT and date_trunc, as PostgreSQL defines them. */
public enum TimeField {
    NANOSECOND(1, 0),
    MICROSECOND(1_000, 0),
    MILLISECOND(1_000_000, 0),
    SECOND(1_000_000_000, 0),
    MINUTE(60 * SECOND.nanos, 0),
    HOUR(60 * MINUTE.nanos, 0),
    DAY(24 * HOUR.nanos, 0),
    WEEK(7 * DAY.nanos, 0),
    MONTH(0, 1),
    QUARTER(0, 3),
    YEAR(0, 12),
    DECADE(0, 120),
    CENTURY(0, 1200),
    MILLENNIUM(0, 12_000),
    DOW(0, 0),
    ISODOW(0, 0),
    DOY(0, 0),
    ISOYEAR(0, 0),
    EPOCH(0, 0);

    private static final int NANOS = 9;

    private final long nanos;
    private final int months;

    TimeField(long nanos, int months) {
        this.nanos = nanos;
        this.months = months;
    }

    public static TimeField named(String name) {
        for (TimeField field : values()) {
            if (name.equalsIgnoreCase(field.name()) || name.equalsIgnoreCase(field.name() + "s")) {
                return field;
            }
        }
        throw DataException.invalidArgument("'" + name + "' is not a part of a date or time");
    }

    private boolean isWithinDay() {
        return compareTo(DAY) < 0;
    }

    /** How many of a timestamp's ticks make this unit: at least one. */
    private long ticks(ColumnType type) {
        return Math.max(1, nanos / Decimals.powerOfTen(NANOS - type.scale()));
    }

    private Constant seconds() {
        if (nanos == 0) {
            throw DataException.invalidArgument(name().toLowerCase(Locale.ROOT) + " is not a unit of time here");
        }
        return Constant.of(BigDecimal.valueOf(nanos, NANOS).stripTrailingZeros());
    }

    public Expr extract(Expr operand) {
        if (!isWithinDay() && this != EPOCH) {
            return ofDay(ColumnType.LONG, operand, day -> of(LocalDate.ofEpochDay(day)));
        } else if (this == EPOCH && operand.type().kind() == Kind.DATE) {
            return Unary.of(ColumnType.LONG, operand, LongMath.scale(ColumnType.LONG, Times.SECONDS_PER_DAY));
        }
        Expr time = Times.timestamp(operand);
        ColumnType type = time.type();
        if (this == EPOCH) {
            ColumnType seconds = ColumnType.decimal(Decimals.LONG_DIGITS, type.scale());
            return type.scale() == NANOS
                    ? DecimalMath.wide(ColumnType.decimal(19, NANOS), time, 19, NANOS)
                    : Unary.of(seconds, time, LongMath.scale(seconds, 1));
        } else if (this == HOUR || this == MINUTE) {
            Divisor unit = new Divisor(ticks(type));
            int period = this == HOUR ? 24 : 60;
            Divisor cycle = new Divisor(period);
            return Steps.of(ColumnType.LONG, time, ticks(type), number -> Math.floorMod(number, period), () -> {
                long[] units = new long[CAPACITY];
                return (in, nulls, out, size) -> {
                    unit.floor(in, nulls, units, size);
                    cycle.modulo(units, nulls, out, size);
                };
            });
        }
        // The seconds and their fraction, counted in this unit.
        int scale = type.scale() - (int) Math.round(Math.log10((double) SECOND.nanos / nanos));
        Unary.Kernel withinMinute = new Divisor(MINUTE.ticks(type))::modulo;
        return scale > 0
                ? Unary.of(ColumnType.decimal(type.scale() + 2, scale), time, withinMinute)
                : Unary.of(
                        ColumnType.LONG,
                        time,
                        withinMinute.then(LongMath.scale(ColumnType.LONG, Decimals.powerOfTen(-scale))));
    }

    private long of(LocalDate date) {
        return switch (this) {
            case DAY -> date.getDayOfMonth();
            case WEEK -> date.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR);
            case MONTH -> date.getMonthValue();
            case QUARTER -> (date.getMonthValue() + 2) / 3;
            case YEAR -> date.getYear();
            case DECADE -> Math.floorDiv(date.getYear(), 10);
            case CENTURY, MILLENNIUM -> Math.ceilDiv(date.getYear(), months / 12);
            case DOW -> date.getDayOfWeek().getValue() % 7;
            case ISODOW -> date.getDayOfWeek().getValue();
            case DOY -> date.getDayOfYear();
            case ISOYEAR -> date.getLong(IsoFields.WEEK_BASED_YEAR);
            default -> throw new IllegalStateException(this + " is not a part of a date");
        };
    }

    private static Expr ofDay(ColumnType type, Expr operand, LongUnaryOperator function) {
        Expr time = operand.type().kind() == Kind.DATE ? operand : Times.timestamp(operand);
        long perDay = Times.ticksPerDay(time.type());
        Unary.Kernel days = new Divisor(perDay)::floor;
        LongUnaryOperator checked = day -> {
            try {
                return function.applyAsLong(day);
            } catch (DateTimeException | ArithmeticException _) {
                throw DataException.outOfRange(time.type());
            }
        };
        return Steps.of(type, time, perDay, checked, () -> days.then(new DayTable(checked)));
    }

    /** The start of the unit that a time lies in. A date stays a date. */
    public Expr floor(Expr operand) {
        Expr time = operand.type().kind() == Kind.DATE ? operand : Times.timestamp(operand);
        ColumnType type = time.type();
        if (compareTo(DAY) > 0) {
            if (months == 0) {
                seconds();
            }
            long perDay = Times.ticksPerDay(type);
            return ofDay(
                    type,
                    time,
                    day -> Math.multiplyExact(start(LocalDate.ofEpochDay(day)).toEpochDay(), perDay));
        } else if (type.kind() == Kind.DATE) {
            return time;
        }
        long ticks = ticks(type);
        Unary.Kernel units = new Divisor(ticks)::floor;
        return Steps.of(type, time, ticks, number -> number * ticks, () -> units.then(LongMath.scale(type, ticks)));
    }

    private LocalDate start(LocalDate date) {
        if (this == WEEK) {
            return date.with(DayOfWeek.MONDAY);
        }
        // Centuries and millennia are counted from the year 1, and decades from the year 0.
        long month = 12L * (date.getYear() - (compareTo(DECADE) > 0 ? 1 : 0)) + date.getMonthValue() - 1;
        return date.withDayOfMonth(1).minusMonths(Math.floorMod(month, months));
    }

    public Expr ceiling(Expr operand) {
        if (operand.type().kind() == Kind.DATE && isWithinDay()) {
            return operand;
        }
        return Let.of(
                operand,
                floor(operand),
                (time, start) -> Choice.when(
                        List.of(Comparison.EQUAL.of(time, start)),
                        List.of(start, Casts.cast(add(start, Constant.of(1)), start.type()))));
    }

    /** A time plus so many of this unit. */
    public Expr add(Expr time, Expr count) {
        return months > 0
                ? Times.plusMonths(time, Arithmetic.MULTIPLY.of(count, Constant.of((long) months)))
                : Times.plusSeconds(time, Arithmetic.MULTIPLY.of(count, seconds()));
    }

    /** How many whole units lie between two times. */
    public Expr between(Expr earlier, Expr later) {
        return count(months > 0 ? Times.monthsBetween(earlier, later) : Times.secondsBetween(earlier, later));
    }

    /** How many whole units an interval holds: one of months for a month or more, and one of seconds otherwise. */
    public Expr count(Expr interval) {
        if (months > 0) {
            return Arithmetic.DIVIDE.of(Casts.cast(interval, ColumnType.LONG), Constant.of(months));
        } else if (compareTo(SECOND) < 0) {
            Expr units = Arithmetic.MULTIPLY.of(interval, Constant.of(SECOND.nanos / nanos));
            return Casts.toExact(units, ColumnType.LONG, RoundingMode.DOWN);
        }
        Expr whole = Casts.toExact(interval, ColumnType.LONG, RoundingMode.DOWN);
        return Arithmetic.DIVIDE.of(whole, Casts.cast(seconds(), ColumnType.LONG));
    }

    /** EXTRACT from an interval of months, or of seconds. */
    public Expr extract(Expr interval, boolean ofMonths) {
        if (this == EPOCH && !ofMonths) {
            return interval;
        } else if (ofMonths != months > 0 || this == QUARTER) {
            throw DataException.invalidArgument("this interval has no " + name().toLowerCase(Locale.ROOT));
        } else if (compareTo(SECOND) <= 0) {
            return Arithmetic.MULTIPLY.of(
                    Arithmetic.REMAINDER.of(interval, Constant.of(60)), Constant.of(SECOND.nanos / nanos));
        }
        return switch (this) {
            case MINUTE -> Arithmetic.REMAINDER.of(count(interval), Constant.of(60));
            case HOUR -> Arithmetic.REMAINDER.of(count(interval), Constant.of(24));
            case MONTH -> Arithmetic.REMAINDER.of(count(interval), Constant.of(12));
            default -> count(interval);
        };
    }
}
