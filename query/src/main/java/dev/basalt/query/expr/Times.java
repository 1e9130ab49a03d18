package dev.basalt.query.expr;

import dev.basalt.core.row.Decimals;
import dev.basalt.model.ColumnType;
import dev.basalt.model.ColumnType.Kind;
import dev.basalt.model.DataException;
import dev.basalt.model.SchemaException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.stream.Stream;

/** Arithmetic on dates and timestamps, all in UTC. An interval is a number: of seconds, or of months. */
public final class Times {
    static final long SECONDS_PER_DAY = 86_400;
    private static final int MICROS = 6;

    private Times() {}

    static long ticksPerDay(ColumnType type) {
        return type.kind() == Kind.DATE ? 1 : SECONDS_PER_DAY * Decimals.powerOfTen(type.scale());
    }

    static LocalDateTime inUtc(Object time) {
        try {
            return switch (Constant.of(time).value()) {
                case LocalDate date -> date.atStartOfDay();
                case Instant instant -> LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
                case null, default -> (LocalDateTime) time;
            };
        } catch (DateTimeException _) {
            throw DataException.outOfRange(ColumnType.TIMESTAMP);
        }
    }

    /** The Java value of a type for a time: its day, or the nearest tick. */
    private static Object rounded(LocalDateTime time, ColumnType type) {
        if (type.kind() == Kind.DATE) {
            return time.toLocalDate();
        }
        Instant exact = time.toInstant(ZoneOffset.UTC);
        Instant instant = type.scale() == MICROS ? exact.plusNanos(500).truncatedTo(ChronoUnit.MICROS) : exact;
        return type.kind() == Kind.INSTANT ? instant : inUtc(instant);
    }

    /** The Java value of a type for a time, which the type must hold with nothing lost. */
    static Object exactly(Object value, ColumnType type) {
        LocalDateTime time = inUtc(value);
        Object held = rounded(time, type);
        if (!inUtc(held).equals(time)) {
            throw inexact(time, type);
        }
        return held;
    }

    static DataException inexact(LocalDateTime time, ColumnType type) {
        return DataException.invalidArgument(
                "a " + type + " cannot hold " + Spelling.format(time) + " exactly; CAST it to drop the rest");
    }

    static Expr convert(Expr time, ColumnType to) {
        long from = ticksPerDay(time.type());
        if (ticksPerDay(to) >= from) {
            return Unary.of(to, time, LongMath.scale(to, ticksPerDay(to) / from));
        } else if (to.kind() == Kind.DATE) {
            return Steps.of(to, time, from, day -> day, () -> new Divisor(from)::floor);
        }
        return Unary.of(to, time, nearest(from / ticksPerDay(to)));
    }

    /** Half goes to the later time, before 1970 as after. */
    private static Unary.Kernel nearest(long ticks) {
        Unary.Kernel halves = new Divisor(ticks / 2)::floor;
        return halves.then((in, _, out, size) -> {
            for (int row = 0; row < size; row++) {
                out[row] = (in[row] + 1) >> 1;
            }
        });
    }

    /** A timestamp rounded to so many places of a second. */
    public static Expr round(Expr time, int places) {
        ColumnType type = time.type();
        long ticks = Decimals.powerOfTen(Math.max(type.scale() - places, 0));
        return ticks == 1 ? time : Unary.of(type, time, nearest(ticks).then(LongMath.scale(type, ticks)));
    }

    /** A date counts as its midnight, and text as the time that it spells. */
    static Expr timestamp(Expr time) {
        if (!Types.isTime(time.type()) && !Types.isText(time.type()) && !Constant.isNull(time)) {
            throw new SchemaException("a date or timestamp is needed, not " + time.type());
        }
        return Casts.widen(time, ColumnType.TIMESTAMP);
    }

    public static Expr plusDays(Expr date, Expr days) {
        return LongMath.add(ColumnType.DATE, Casts.cast(date, ColumnType.DATE), Casts.cast(days, ColumnType.LONG));
    }

    public static Expr plusSeconds(Expr time, Expr seconds) {
        Expr start = timestamp(time);
        ColumnType type = start.type();
        Expr ticks = seconds.type().isStoredAsLong()
                        && Types.isExact(seconds.type())
                        && seconds.type().scale() <= type.scale()
                ? Unary.of(
                        ColumnType.LONG,
                        seconds,
                        LongMath.scale(
                                type,
                                Decimals.powerOfTen(
                                        type.scale() - seconds.type().scale())))
                : Casts.cast(
                        Arithmetic.MULTIPLY.of(seconds, Constant.of(Decimals.powerOfTen(type.scale()))),
                        ColumnType.LONG);
        return LongMath.add(type, start, seconds instanceof Constant ? Constant.fold(ticks) : ticks);
    }

    /** A day that the new month lacks becomes its last. */
    public static Expr plusMonths(Expr time, Expr months) {
        Expr start = timestamp(time);
        ColumnType type = start.type();
        long perDay = ticksPerDay(type);
        RowFunction.Body body = call -> {
            long day = Math.floorDiv(call.number(0), perDay);
            try {
                long days = LocalDate.ofEpochDay(day).plusMonths(call.number(1)).toEpochDay() - day;
                call.give(Math.addExact(call.number(0), Math.multiplyExact(days, perDay)));
            } catch (DateTimeException | ArithmeticException _) {
                throw DataException.outOfRange(type);
            }
        };
        return RowFunction.of(type, body, start, Casts.cast(months, ColumnType.LONG));
    }

    public static Expr daysBetween(Expr earlier, Expr later) {
        return LongMath.subtract(ColumnType.INT, later, earlier);
    }

    public static Expr secondsBetween(Expr earlier, Expr later) {
        Expr from = timestamp(earlier);
        Expr to = timestamp(later);
        return from.type().scale() == MICROS && to.type().scale() == MICROS
                ? LongMath.subtract(ColumnType.decimal(Decimals.LONG_DIGITS, MICROS), to, from)
                : Arithmetic.SUBTRACT.of(TimeField.EPOCH.extract(to), TimeField.EPOCH.extract(from));
    }

    /** Whole months. */
    public static Expr monthsBetween(Expr earlier, Expr later) {
        return RowFunction.of(
                ColumnType.LONG,
                call -> call.give(ChronoUnit.MONTHS.between(inUtc(call.value(0)), inUtc(call.value(1)))),
                timestamp(earlier),
                timestamp(later));
    }

    public static Expr makeDate(Expr year, Expr month, Expr day) {
        RowFunction.Body body = call -> {
            try {
                call.give(LocalDate.of((int) call.number(0), (int) call.number(1), (int) call.number(2))
                        .toEpochDay());
            } catch (DateTimeException _) {
                throw DataException.malformed(
                        call.number(0) + "-" + call.number(1) + "-" + call.number(2), ColumnType.DATE);
            }
        };
        return RowFunction.of(
                ColumnType.DATE,
                body,
                Stream.of(year, month, day)
                        .map(each -> Casts.cast(each, ColumnType.INT))
                        .toArray(Expr[]::new));
    }
}
