package dev.basalt.bench.suite;

import static dev.basalt.query.Aggregate.sum;
import static java.util.Objects.requireNonNull;

import dev.basalt.Basalt;
import dev.basalt.Durability;
import dev.basalt.Options;
import dev.basalt.RecordTable;
import dev.basalt.bench.result.Target;
import dev.basalt.bench.side.Keyspace;
import dev.basalt.bench.side.Side;
import dev.basalt.bench.side.Store;
import dev.basalt.model.Filter;
import dev.basalt.model.Row;
import dev.basalt.query.Query;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Aggregations of the trips: Basalt's stripes beside scanning and decoding the rows in RocksDB, from uncompressed
 * blocks in its cache. Both sides use every core.
 */
final class AggregateSuite {
    private static final Target FIFTY_TIMES = Target.of(50);
    private static final int LATE_MINUTES = 15;
    private static final int MAX_ROW_BYTES = 256;

    /** Code that runs once a query needs more calls to be compiled than a short warm-up gives it. */
    private static final int WARM_UP_QUERIES = 100;

    private final Trial trial;
    private final Dataset data;
    private final int delay;
    private final int distance;
    private final int origin;

    /** Each answer is the miles flown, by group. */
    private enum Question {
        FILTERED("filtered sum"),
        GROUPED("grouped sum");

        final String title;

        Question(String title) {
            this.title = title;
        }
    }

    private AggregateSuite(Trial trial, Dataset data) {
        this.trial = trial;
        this.data = data;
        delay = data.schema.indexOf("delay");
        distance = data.schema.indexOf("distance");
        origin = data.schema.indexOf("origin");
    }

    static void run(Trial trial) throws SQLException {
        AggregateSuite suite = new AggregateSuite(trial, Dataset.trips(trial.entries()));
        if (trial.side() == Side.BASALT) {
            suite.byColumn();
        } else {
            suite.byRow();
        }
    }

    private void byColumn() {
        try (Basalt db = Basalt.open(trial.directory(), Options.defaults().withDurability(Durability.BUFFERED))) {
            RecordTable<Row> trips = data.load(db, "trips");
            db.cool();
            db.awaitIdle();
            for (Question question : Question.values()) {
                Query query = question == Question.FILTERED
                        ? Query.from(trips).where(Filter.greater("delay", LATE_MINUTES))
                        : Query.from(trips).groupBy("origin");
                time(
                        question,
                        WARM_UP_QUERIES,
                        () -> query.select(sum("distance")).rows().stream()
                                .collect(Collectors.toMap(
                                        row -> question == Question.FILTERED ? "" : requireNonNull(row.getFirst()),
                                        row -> ((Number) requireNonNull(row.getLast())).longValue())));
            }
        }
    }

    private void byRow() {
        PlainRowCodec codec = new PlainRowCodec(data.schema);
        int threads = Runtime.getRuntime().availableProcessors();
        try (Store store = trial.open(Store.Mode.BUFFERED)) {
            data.forEachBatch(store.typed(codec)::putAll);
            store.compact();
            for (Question question : Question.values()) {
                time(
                        question,
                        1,
                        () -> IntStream.range(0, threads)
                                .parallel()
                                .mapToObj(part -> scan(
                                        store.table(0),
                                        codec,
                                        question,
                                        share(part, threads),
                                        share(part + 1, threads)))
                                .flatMap(miles -> miles.entrySet().stream())
                                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue, Long::sum)));
            }
        }
    }

    private int share(int parts, int of) {
        return (int) ((long) data.rows * parts / of);
    }

    private Map<Object, Long> scan(Keyspace table, PlainRowCodec codec, Question question, int from, int to) {
        ByteBuffer key = ByteBuffer.allocate(Long.BYTES);
        ByteBuffer value = ByteBuffer.allocate(MAX_ROW_BYTES);
        codec.writeKey(data.key(from), key);
        try (Keyspace.Scan rows = table.scan(key.array())) {
            return answer(question, from, to, _ -> {
                int length = rows.next(key.array(), value.array());
                return codec.read(new Object[] {key.getLong(0)}, value.clear().limit(length));
            });
        }
    }

    /** Asks for each row in turn. */
    private Map<Object, Long> answer(Question question, int from, int to, IntFunction<Row> rows) {
        Map<Object, Long> miles = new HashMap<>();
        for (int index = from; index < to; index++) {
            Row row = rows.apply(index);
            if (question == Question.GROUPED || (Integer) requireNonNull(row.get(delay)) > LATE_MINUTES) {
                Object group = question == Question.GROUPED ? requireNonNull(row.get(origin)) : "";
                miles.merge(group, ((Integer) requireNonNull(row.get(distance))).longValue(), Long::sum);
            }
        }
        return miles;
    }

    private void time(Question question, int warmUps, Supplier<Map<Object, Long>> ask) {
        Map<Object, Long> expected = answer(question, 0, data.rows, data::row);
        Runnable checked = () -> {
            Map<Object, Long> miles = ask.get();
            if (!miles.equals(expected)) {
                throw new WrongAnswer(question.title + " gave " + miles + ", not " + expected);
            }
        };
        for (int i = 0; i < warmUps; i++) {
            checked.run();
        }
        trial.timePasses(question.title + ", rows", FIFTY_TIMES, data.rows, checked);
    }
}
