package dev.basalt.bench.suite;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.basalt.bench.result.Target;
import dev.basalt.bench.side.Keyspace;
import dev.basalt.bench.side.Store;
import dev.basalt.bench.side.TypedTable;
import dev.basalt.model.Row;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.IntConsumer;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;

/** Whole-row gets of real rows, from stripes or from compressed blocks. */
final class RowSuite {
    private static final int MAX_PROBES = 1 << 20;
    /** Every get must find a row. One in this many has all its cells checked. */
    private static final int FULL_CHECK_PERIOD = 64;

    private RowSuite() {}

    static void run(Trial trial, Dataset data, Target target) {
        PlainRowCodec codec = new PlainRowCodec(data.schema);
        // Keys and answers are laid out in the order of use, so that fetching them costs the timed loop little.
        int probes = Math.min(data.rows, MAX_PROBES);
        int[] order = IntStream.range(0, probes)
                .map(probe -> KeyShape.pick(probe, data.rows))
                .toArray();
        Object[][] keys = new Object[probes][];
        Arrays.setAll(keys, probe -> data.key(order[probe]));
        int[] hashes = new int[Math.ceilDiv(probes, FULL_CHECK_PERIOD)];
        Arrays.setAll(hashes, i -> data.row(order[i * FULL_CHECK_PERIOD]).hashCode());
        try (Store store = trial.open(Store.Mode.COLD)) {
            TypedTable<Row> table = store.typed(codec);
            data.forEachBatch(table::putAll);
            store.compact();
            // Every block holds several rows, so this fills the caches.
            for (int row = 0;
                    row < data.rows;
                    row += Math.max(1, 200 / data.schema.columns().size())) {
                if (!data.row(row).equals(table.get(data.key(row)))) {
                    throw new WrongAnswer("did not get back " + data.row(row));
                }
            }
            trial.time("whole-row get", target, step -> {
                int probe = (int) (step % probes);
                Row row = table.get(keys[probe]);
                if (row == null
                        || (probe % FULL_CHECK_PERIOD == 0 && row.hashCode() != hashes[probe / FULL_CHECK_PERIOD])) {
                    throw new WrongAnswer("key " + Arrays.toString(keys[probe]) + " gave " + row);
                }
            });
        }
    }

    /** The same rows as text in a byte table, keyed by their number. Unlike generated values, text needs entropy coding. */
    static void asText(Trial trial, Dataset data) {
        byte[][] values = new byte[data.rows][];
        Arrays.setAll(values, row -> data.row(row).toString().getBytes(UTF_8));
        ByteBuffer key = ByteBuffer.allocate(Integer.BYTES);
        byte[] found = new byte
                [Arrays.stream(values).mapToInt(value -> value.length).max().orElseThrow()];
        try (Store store = trial.open(Store.Mode.COLD)) {
            Keyspace table = store.table(0);
            for (int row = 0; row < data.rows; row++) {
                table.put(key.putInt(0, row).array(), values[row]);
            }
            store.compact();
            ObjIntConsumer<Integer> check = (length, row) -> {
                if (length <= 0
                        || (row % FULL_CHECK_PERIOD == 0
                                && !Arrays.equals(found, 0, length, values[row], 0, values[row].length))) {
                    throw new WrongAnswer("row " + row + " gave a wrong value");
                }
            };
            IntConsumer get = row -> check.accept(table.get(key.putInt(0, row).array(), found), row);
            // Fills the caches.
            IntStream.range(0, data.rows).forEach(get);
            trial.time("get", ReadSuites.COLD_READ, step -> get.accept(KeyShape.pick(step, data.rows)));
            trial.time("seek and read 50", ReadSuites.COLD_READ, step -> {
                int first = KeyShape.pick(step, data.rows - Workload.RANGE_ENTRIES);
                try (Keyspace.Scan scan = table.scan(key.putInt(0, first).array())) {
                    for (int row = first; row < first + Workload.RANGE_ENTRIES; row++) {
                        check.accept(scan.next(key.array(), found), row);
                    }
                }
            });
        }
    }
}
