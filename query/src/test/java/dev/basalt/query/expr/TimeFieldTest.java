package dev.basalt.query.expr;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.basalt.core.row.Values;
import dev.basalt.model.ColumnType;
import dev.basalt.model.DataException;
import java.time.DayOfWeek;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class TimeFieldTest {
    private static final Map<TimeField, Function<LocalDateTime, Integer>> PARTS = Map.of(
            TimeField.MINUTE, LocalDateTime::getMinute,
            TimeField.HOUR, LocalDateTime::getHour,
            TimeField.DAY, LocalDateTime::getDayOfMonth,
            TimeField.MONTH, LocalDateTime::getMonthValue,
            TimeField.YEAR, LocalDateTime::getYear);
    private static final Map<TimeField, UnaryOperator<LocalDateTime>> STARTS = Map.of(
            TimeField.SECOND, time -> time.withNano(0),
            TimeField.HOUR, time -> time.truncatedTo(ChronoUnit.HOURS),
            TimeField.DAY, time -> time.truncatedTo(ChronoUnit.DAYS),
            TimeField.WEEK, time -> time.truncatedTo(ChronoUnit.DAYS).with(DayOfWeek.MONDAY),
            TimeField.YEAR, time -> time.truncatedTo(ChronoUnit.DAYS).withDayOfYear(1));

    @Test
    void partsAgreeWithJavaInAnyOrderAndAtAnySpread() {
        Random random = new Random(1);
        for (int round = 0; round < 300; round++) {
            ColumnType type = round % 2 == 0 ? ColumnType.TIMESTAMP : ColumnType.TIMESTAMP_NANOS;
            long centre = random.nextLong() >> random.nextInt(3, 40);
            int spread = random.nextInt(3, 40);
            List<LocalDateTime> times = random.longs(200)
                    .map(offset -> centre + (offset >> spread))
                    .sorted()
                    .mapToObj(ticks -> (LocalDateTime) Values.fromLong(type, ticks))
                    .collect(Collectors.toCollection(ArrayList::new));
            switch (round % 5) {
                case 0 -> Collections.shuffle(times, random);
                case 1 -> Collections.swap(times, random.nextInt(200), random.nextInt(200));
                case 2 -> times.set(random.nextInt(200), null);
                default -> {}
            }
            PARTS.forEach((field, part) -> assertEquals(
                    times.stream()
                            .map(time -> time == null ? null : Long.valueOf(part.apply(time)))
                            .toList(),
                    Batches.apply(field::extract, type, times)));
            STARTS.forEach((field, start) -> assertEquals(
                    times.stream()
                            .map(time -> time == null ? null : start.apply(time))
                            .toList(),
                    Batches.apply(field::floor, type, times)));
        }
    }

    @Test
    void theStartOfADayBeforeTheFirstTickIsRefused() {
        List<Object> earliest = Collections.nCopies(100, Values.fromLong(ColumnType.TIMESTAMP_NANOS, Long.MIN_VALUE));
        assertThrows(
                DataException.class, () -> Batches.apply(TimeField.DAY::floor, ColumnType.TIMESTAMP_NANOS, earliest));
    }

    @Test
    void assignmentNeverDropsPartOfATime() {
        LocalDateTime whole = LocalDateTime.parse("2024-01-01T00:00:00.000001");
        UnaryOperator<Expr> store = x -> Casts.assign(x, ColumnType.TIMESTAMP);
        assertEquals(List.of(whole), Batches.apply(store, ColumnType.TIMESTAMP_NANOS, List.of(whole)));
        assertThrows(
                DataException.class,
                () -> Batches.apply(store, ColumnType.TIMESTAMP_NANOS, List.of(whole.plusNanos(1))));
        assertThrows(
                DataException.class,
                () -> Batches.apply(store, ColumnType.TEXT, List.of("2024-01-01 00:00:00.0000001")));
    }
}
