package dev.basalt.bench.suite;

import dev.basalt.bench.result.Target;
import dev.basalt.bench.side.Store;
import dev.basalt.bench.side.TypedTable;
import dev.basalt.model.Row;
import java.util.Arrays;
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
}
