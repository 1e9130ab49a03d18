package dev.basalt.history;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.Harness;
import dev.basalt.core.testing.Samples;
import dev.basalt.history.ModelTable.Entry;
import dev.basalt.history.ModelTable.Span;
import dev.basalt.model.Column;
import dev.basalt.model.ColumnType;
import dev.basalt.model.Filter;
import dev.basalt.model.KeyRange;
import dev.basalt.model.Row;
import dev.basalt.scan.BatchCursor;
import dev.basalt.scan.ColumnBatch;
import dev.basalt.scan.ColumnScan;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Random;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Makes random reads of one table, live or in a snapshot or transaction, and checks them against the model. */
record Reads(Random random, ModelTable table, Handle handle, long nowMillis, Observer observer) {
    /** Hears which places have been read. */
    interface Observer {
        void read(ModelTable table, int from, int to);

        /** Any row might have come into the range. */
        default void readIndex(ModelTable table) {}
    }

    /** A scan that has begun and can be taken further at any later time. */
    interface OpenScan {
        /** Checks some more of it, and returns whether any is left. */
        boolean advance(int steps);

        void close();
    }

    /** Half of all picks fall in one sixteenth of the keys, so that a table has a hot range. */
    int place() {
        int size = table.keys.size();
        return random.nextBoolean() ? random.nextInt(size) : size / 2 + random.nextInt(Math.max(1, size / 16));
    }

    /** A range that is usually no wider than {@code width}. */
    Span span(int width) {
        int size = table.keys.size();
        int from = place();
        int to = Math.clamp(from + random.nextInt(-1, width), 0, size - 1);
        byte[] start = handle.key(table.keys.get(from));
        byte[] end = handle.key(table.keys.get(to));
        return switch (random.nextInt(width < size / 4 ? 400 : 8)) {
            case 0 -> everything();
            case 1 -> new Span(from, size, KeyRange.from(start));
            case 2 -> new Span(0, to, KeyRange.before(end));
            case 3, 4, 8, 9, 10, 11, 12, 13 -> prefix(from);
            default ->
                random.nextBoolean()
                        ? new Span(from, Math.max(from, to), KeyRange.between(start, end))
                        : new Span(from, Math.max(from, to + 1), KeyRange.closed(start, end));
        };
    }

    Span everything() {
        return new Span(0, table.keys.size(), KeyRange.all());
    }

    private Span prefix(int place) {
        List<Object> key = table.keys.get(place);
        int last = random.nextInt(key.size());
        List<Object> prefix = new ArrayList<>(key.subList(0, last + 1));
        boolean open = prefix.getLast() instanceof byte[]
                || table.schema.key().get(last).type().equals(ColumnType.TEXT);
        if (prefix.getLast() instanceof byte[] bytes) {
            prefix.set(last, Arrays.copyOf(bytes, Math.max(0, bytes.length - random.nextInt(4))));
        }
        IntPredicate matches = other -> IntStream.rangeClosed(0, last)
                .allMatch(i -> (open && i == last)
                        ? RandomValues.startsWith(table.keys.get(other).get(i), prefix.get(i))
                        : Samples.compare(table.keys.get(other).get(i), prefix.get(i)) == 0);
        int from = place;
        while (from > 0 && matches.test(from - 1)) {
            from--;
        }
        int to = place;
        while (to < table.keys.size() && matches.test(to)) {
            to++;
        }
        return new Span(from, to, open ? handle.startingWith(prefix) : KeyRange.prefix(handle.key(prefix)));
    }

    void any() {
        int pick = random.nextInt(100);
        if (pick < Harness.scaled(1, 3) && !table.indexes.isEmpty()) {
            new IndexReads(this).any();
        } else if (pick < 65) {
            int place = place();
            check(place, handle.get(table.keys.get(place)));
        } else if (pick < 70) {
            int place = place();
            assertEquals(expiry(read(place)), handle.expiresAt(table.keys.get(place)));
        } else if (pick < 76) {
            List<Integer> places =
                    Stream.generate(this::place).limit(random.nextInt(6)).toList();
            List<Row> rows = handle.getAll(places.stream().map(table.keys::get).toList());
            assertEquals(places.size(), rows.size());
            IntStream.range(0, rows.size()).forEach(i -> check(places.get(i), rows.get(i)));
        } else if (pick < 96) {
            finish(
                    rowScan(span(random.nextBoolean() ? 20 : table.keys.size()), random.nextBoolean()),
                    1 + random.nextInt(30));
        } else {
            finish(columnScan(span(random.nextInt(8) == 0 ? table.keys.size() : 60)), Integer.MAX_VALUE);
        }
    }

    void wideColumnScan() {
        finish(columnScan(random.nextBoolean() ? everything() : span(table.keys.size())), Integer.MAX_VALUE);
    }

    /** The whole table, in both directions, by column and by each index. */
    void all() {
        assertEquals(table.scanned(), handle.source().schema());
        finish(rowScan(everything(), false), Integer.MAX_VALUE);
        finish(rowScan(everything(), true), Integer.MAX_VALUE);
        finish(columnScan(everything(), table.scanned().columns(), Filter.all()), Integer.MAX_VALUE);
        new IndexReads(this).all();
    }

    static void finish(OpenScan scan, int steps) {
        scan.advance(steps);
        scan.close();
    }

    Entry read(int place) {
        observer.read(table, place, place + 1);
        return table.live(place, nowMillis);
    }

    void check(int place, Row actual) {
        assertEquals(
                ModelTable.comparable(table.row(read(place))),
                ModelTable.comparable(actual),
                () -> "key " + place + " of " + table.name);
    }

    private static Optional<Instant> expiry(Entry entry) {
        return entry == null || entry.expiresAt() == ModelTable.NEVER
                ? Optional.empty()
                : Optional.of(Instant.ofEpochMilli(entry.expiresAt()));
    }

    /** The model's table must not change while the scan is open. */
    OpenScan rowScan(Span span, boolean reverse) {
        Handle.Rows rows = handle.scan(span.range(), reverse);
        NavigableMap<Integer, Entry> inRange = table.rows.subMap(span.from(), true, span.to(), false);
        Iterator<Map.Entry<Integer, Entry>> expected =
                (reverse ? inRange.descendingMap() : inRange).entrySet().iterator();
        return new OpenScan() {
            @Override
            public boolean advance(int steps) {
                for (int left = steps; left > 0; ) {
                    if (!expected.hasNext()) {
                        assertNull(rows.next().get(), () -> "past the end of " + span + " of " + table.name);
                        observer.read(table, span.from(), span.to());
                        return false;
                    }
                    Map.Entry<Integer, Entry> next = expected.next();
                    if (next.getValue().expiresAt() > nowMillis) {
                        int place = next.getKey();
                        check(place, rows.next().get());
                        assertEquals(expiry(next.getValue()), rows.expiresAt().get());
                        observer.read(table, reverse ? place : span.from(), reverse ? span.to() : place + 1);
                        left--;
                    }
                }
                return true;
            }

            @Override
            public void close() {
                rows.close().run();
            }
        };
    }

    OpenScan columnScan(Span span) {
        RandomValues values = new RandomValues(random);
        List<Column> columns = Stream.generate(() -> values.scanned(table.scanned()))
                .limit(random.nextInt(5))
                .toList();
        return columnScan(span, columns, random.nextInt(4) == 0 ? Filter.all() : values.filter(table.scanned(), 2));
    }

    private OpenScan columnScan(Span span, List<Column> columns, Filter filter) {
        Map<List<Object>, Integer> expected = new HashMap<>();
        for (Entry entry : table.rows.subMap(span.from(), span.to()).values()) {
            if (entry.expiresAt() > nowMillis
                    && RandomValues.truth(filter, name -> table.scannedCell(entry, name)) > 0) {
                expected.merge(
                        ModelTable.comparable(
                                columns.size(),
                                i -> table.scannedCell(entry, columns.get(i).name())),
                        1,
                        Integer::sum);
            }
        }
        observer.read(table, span.from(), span.to());
        ColumnScan scan =
                handle.source().scanColumns(columns.stream().map(Column::name).toList(), filter, span.range());
        BatchCursor batches = scan.batches();
        Supplier<String> what = () -> columns + " of " + table.name + " where " + filter + " in " + span;
        return new OpenScan() {
            @Override
            public boolean advance(int steps) {
                for (int step = 0; step < steps; step++) {
                    ColumnBatch batch = batches.next();
                    if (batch == null) {
                        assertTrue(expected.isEmpty(), () -> "missing " + expected + " from " + what.get());
                        return false;
                    }
                    IntStream.range(0, batch.size())
                            .forEach(row -> take(ModelTable.comparable(
                                    columns.size(), i -> batch.column(i).get(row))));
                }
                return true;
            }

            private void take(List<Object> row) {
                assertTrue(expected.containsKey(row), () -> "extra row " + row + " in " + what.get());
                expected.computeIfPresent(row, (_, count) -> count == 1 ? null : count - 1);
            }

            @Override
            public void close() {
                scan.close();
            }
        };
    }
}
