package dev.basalt.bench.suite;

import dev.basalt.Basalt;
import dev.basalt.Key;
import dev.basalt.RecordTable;
import dev.basalt.bench.result.Target;
import dev.basalt.bench.side.Codec;
import dev.basalt.bench.side.Store;
import dev.basalt.bench.side.TypedTable;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.stream.LongStream;

/** A table of Java records, beside a codec written for that one record. */
public final class RecordSuite {
    private static final List<String> CITIES = List.of("Oslo", "Lisbon", "Nairobi", "Montevideo", "Osaka");

    /** The record under test. */
    public record Order(@Key long id, String city, int items, long totalCents, Instant placed) {}

    private RecordSuite() {}

    static void run(Trial trial) {
        int count = WideSuites.count(trial);
        try (Store store = trial.open(Store.Mode.BUFFERED)) {
            TypedTable<Order> orders = store.typed(new OrderCodec());
            trial.timeLoad("put", Target.NO_WORSE, store, count, () -> {
                for (int index = 0; index < count; index++) {
                    orders.put(order(index));
                }
            });
            LongConsumer get = step -> {
                Order expected = order(KeyShape.pick(step, count));
                if (!expected.equals(orders.get(expected.id()))) {
                    throw new WrongAnswer("did not get back " + expected);
                }
            };
            LongStream.range(0, count / 10).forEach(get);
            trial.time("get", Target.NO_WORSE, get);
        }
    }

    private static Order order(int index) {
        long id = KeyShape.mix(index);
        Instant placed = Instant.ofEpochSecond(1_700_000_000L + index, index % 1000);
        return new Order(id, CITIES.get(index % CITIES.size()), index % 9, id >>> 44, placed);
    }

    private static final class OrderCodec implements Codec<Order> {
        @Override
        public RecordTable<Order> open(Basalt db) {
            return db.table("orders", Order.class);
        }

        @Override
        public Object[] keyOf(Order order) {
            return new Object[] {order.id()};
        }

        @Override
        public void writeKey(Object[] key, ByteBuffer out) {
            out.putLong((Long) key[0]);
        }

        @Override
        public void writeValue(Order order, ByteBuffer out) {
            Codec.writeText(order.city(), out);
            out.putInt(order.items()).putLong(order.totalCents());
            Instant placed = order.placed();
            out.putLong(placed.getEpochSecond()).putInt(placed.getNano());
        }

        @Override
        public Order read(Object[] key, ByteBuffer in) {
            return new Order(
                    (Long) key[0],
                    Codec.readText(in),
                    in.getInt(),
                    in.getLong(),
                    Instant.ofEpochSecond(in.getLong(), in.getInt()));
        }
    }
}
