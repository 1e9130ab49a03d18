package dev.basalt.history;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.IndexReader;
import dev.basalt.RecordCursor;
import dev.basalt.RecordReader;
import dev.basalt.core.testing.Samples;
import dev.basalt.history.ModelTable.Entry;
import dev.basalt.model.Column;
import dev.basalt.model.KeyRange;
import dev.basalt.model.Row;
import dev.basalt.report.IndexInfo;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Makes random reads of a table's indexes, and checks them against the model. */
record IndexReads(Reads at) {
    private static final Comparator<Object> VALUES =
            Comparator.nullsFirst((a, b) -> Samples.compare(withOneZero(a), withOneZero(b)));

    private static Object withOneZero(Object value) {
        return switch (value) {
            case Float number -> (Object) (number + 0f);
            case Double number -> (Object) (number + 0.0);
            default -> value;
        };
    }

    void all() {
        if (at.handle().source() instanceof RecordReader<?> table) {
            assertEquals(
                    List.copyOf(at.table().indexes.keySet()),
                    table.indexes().stream().map(IndexInfo::name).toList());
            at.table().indexes.keySet().forEach(name -> check(name, KeyRange.all(), _ -> true));
        }
    }

    /** By equality on some first columns, and perhaps by a range or prefix of the next. */
    void any() {
        Random random = at.random();
        RandomValues values = new RandomValues(random);
        String name = values.oneOf(List.copyOf(at.table().indexes.keySet()));
        IndexReader<Row> index = at.handle().index(name);
        List<Column> columns = at.table().indexColumns(name);
        Entry model = at.table().rows.get(at.place());
        int count = random.nextInt(columns.size() + 1);
        List<Object> equal = columns.stream()
                .limit(count)
                .map(column -> model == null ? values.cell(column) : ModelTable.cell(model, column))
                .toList();
        Predicate<List<Object>> same =
                row -> IntStream.range(0, count).allMatch(i -> VALUES.compare(row.get(i), equal.get(i)) == 0);
        if (count == columns.size() || (count > 0 && random.nextBoolean())) {
            check(name, KeyRange.prefix(index.key(equal.toArray())), same);
            return;
        }
        Object low = values.cell(columns.get(count));
        Object high = values.cell(columns.get(count));
        Predicate<List<Object>> present = same.and(row -> row.get(count) != null);
        if (low instanceof String && random.nextBoolean()) {
            check(
                    name,
                    index.startingWith(
                            Stream.concat(equal.stream(), Stream.of(low)).toArray()),
                    present.and(row -> RandomValues.startsWith(row.get(count), low)));
            return;
        }
        boolean withLow = random.nextBoolean();
        boolean withHigh = random.nextBoolean();
        check(
                name,
                index.range(equal, low, withLow, high, withHigh),
                present.and(row ->
                                low == null || Integer.signum(VALUES.compare(row.get(count), low)) >= (withLow ? 0 : 1))
                        .and(row -> high == null
                                || Integer.signum(VALUES.compare(high, row.get(count))) >= (withHigh ? 0 : 1)));
    }

    private void check(String name, KeyRange range, Predicate<List<Object>> wanted) {
        List<Column> columns = at.table().indexColumns(name);
        Map<Integer, List<Object>> found = new TreeMap<>();
        at.table().rows.forEach((place, entry) -> {
            List<Object> cells = columns.stream()
                    .map(column -> ModelTable.cell(entry, column))
                    .toList();
            if (entry.expiresAt() > at.nowMillis() && wanted.test(cells)) {
                found.put(place, cells);
            }
        });
        List<Integer> places = new ArrayList<>(found.keySet());
        places.sort(
                (a, b) -> Arrays.compare(found.get(a).toArray(), found.get(b).toArray(), VALUES));
        boolean reverse = at.random().nextBoolean();
        IndexReader<Row> index = at.handle().index(name);
        at.observer().readIndex(at.table());
        try (RecordCursor<Row> cursor = reverse ? index.scanReverse(range) : index.scan(range)) {
            for (int place : reverse ? places.reversed() : places) {
                assertTrue(cursor.next(), () -> "key " + place + " is missing from index " + name);
                at.check(place, cursor.value());
            }
            assertFalse(cursor.next(), () -> "index " + name + " has a row too many");
        }
    }
}
