package dev.basalt.soak;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.RecordCursor;
import dev.basalt.RecordReader;
import dev.basalt.Snapshot;
import dev.basalt.model.KeyRange;
import dev.basalt.soak.Script.Order;
import dev.basalt.soak.Script.Progress;
import dev.basalt.sql.Result;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/** Compares one state of the soak's store with the script. */
record Checks(Script script, Instant now) {
    static final String TOTALS = """
            SELECT (SELECT steps FROM progress WHERE writer = 0), (SELECT steps FROM progress WHERE writer = 1),
                (SELECT count(*) FROM orders), (SELECT coalesce(sum(amount), 0) FROM orders WHERE amount > 500),
                (SELECT count(*) FROM documents),
                (SELECT coalesce(sum(JSON_VALUE(value, '$.amount' RETURNING BIGINT)), 0) FROM documents
                    WHERE JSON_VALUE(value, '$.amount' RETURNING BIGINT) > 500)""";

    /** Gets, a scan and an index lookup among some neighbouring keys. */
    void someKeys(Snapshot state, RandomGenerator random) {
        RecordReader<Progress> progress = state.table("progress", Progress.class);
        long[] steps = IntStream.range(0, Script.WRITERS)
                .mapToLong(writer -> progress.get(writer).steps())
                .toArray();
        RecordReader<Order> orders = state.table("orders", Order.class);
        long first = random.nextLong(script.keys() / Script.NEIGHBOURS) * Script.NEIGHBOURS;
        List<Order> live = new ArrayList<>();
        for (long id = first; id < first + Script.NEIGHBOURS; id++) {
            Order expected = script.expected(id, steps, now);
            assertEquals(expected, orders.get(id), "order " + id);
            assertArrayEquals(
                    expected == null ? null : expected.document(),
                    state.table("documents").get(Script.keyOf(id)));
            if (expected != null) {
                live.add(expected);
            }
        }
        assertEquals(
                live, all(orders.scan(KeyRange.between(orders.key(first), orders.key(first + Script.NEIGHBOURS)))));
        long customer = first + random.nextInt(Script.NEIGHBOURS);
        assertEquals(
                live.stream().filter(order -> order.customer() == customer).toList(),
                orders.index("orders_customer").find(customer));
    }

    private static List<Order> all(RecordCursor<Order> cursor) {
        try (cursor) {
            List<Order> orders = new ArrayList<>();
            while (cursor.next()) {
                orders.add(cursor.value());
            }
            return orders;
        }
    }

    /** Takes the result of {@link #TOTALS}. */
    void totals(Result result) {
        assertTrue(result.next());
        List<Long> found = IntStream.range(0, result.columns().size())
                .mapToObj(column -> ((Number) result.get(column)).longValue())
                .toList();
        long[] steps = {found.get(0), found.get(1)};
        long count = 0;
        long sum = 0;
        for (long id = 0; id < script.keys(); id++) {
            Order order = script.expected(id, steps, now);
            count += order == null ? 0 : 1;
            sum += (order == null || order.amount() <= 500) ? 0 : order.amount();
        }
        assertEquals(List.of(steps[0], steps[1], count, sum, count, sum), found, "at " + now);
    }
}
