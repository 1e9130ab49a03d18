package dev.basalt.bench.suite;

import com.google.common.collect.ImmutableMap;
import dev.basalt.bench.result.Target;
import dev.basalt.bench.side.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import site.ycsb.WorkloadException;
import site.ycsb.measurements.Measurements;
import site.ycsb.workloads.CoreWorkload;

/** YCSB's six core workloads, on its standard records of ten 100-byte fields. */
final class YcsbSuite {
    /** A record is ten times the size of another suite's entry. */
    private static final int ENTRIES_PER_RECORD = 10;

    /** As in YCSB's workload files, in the order that it advises: those that insert come last. */
    private enum Mix {
        A("zipfian", Map.of("read", 0.5, "update", 0.5)),
        B("zipfian", Map.of("read", 0.95, "update", 0.05)),
        C("zipfian", Map.of("read", 1.0)),
        F("zipfian", Map.of("read", 0.5, "readmodifywrite", 0.5)),
        D("latest", Map.of("read", 0.95, "insert", 0.05)),
        E("zipfian", Map.of("scan", 0.95, "insert", 0.05));

        private final String distribution;
        private final ImmutableMap<String, Double> shares;

        Mix(String distribution, Map<String, Double> shares) {
            this.distribution = distribution;
            this.shares = ImmutableMap.copyOf(shares);
        }

        CoreWorkload over(long records) throws WorkloadException {
            Properties properties = new Properties();
            properties.setProperty("recordcount", Long.toString(records));
            properties.setProperty("operationcount", Long.toString(records));
            properties.setProperty("requestdistribution", distribution);
            properties.setProperty("maxscanlength", "100");
            for (String operation : List.of("read", "update", "insert", "scan", "readmodifywrite")) {
                properties.setProperty(operation + "proportion", String.valueOf(shares.getOrDefault(operation, 0.0)));
            }
            Measurements.setProperties(properties);
            CoreWorkload workload = new CoreWorkload();
            workload.init(properties);
            return workload;
        }
    }

    private YcsbSuite() {}

    static void run(Trial trial) throws WorkloadException {
        int records = trial.entries() / ENTRIES_PER_RECORD;
        AtomicLong inserted = new AtomicLong();
        try (Store store = trial.open(Store.Mode.BUFFERED)) {
            YcsbBinding loader = new YcsbBinding(store.table(0), inserted);
            CoreWorkload load = Mix.A.over(records);
            trial.timeLoad("load", Target.NONE, store, records, () -> {
                for (int i = 0; i < records; i++) {
                    load.doInsert(loader, null);
                }
            });
            for (Mix mix : Mix.values()) {
                // No workload inherits the flushes and compactions of the last, and each starts with full caches.
                store.settle();
                loader.checkAll();
                for (int threads : new int[] {1, 4}) {
                    CoreWorkload workload = mix.over(inserted.get());
                    List<LongConsumer> clients = new ArrayList<>();
                    while (clients.size() < threads) {
                        YcsbBinding binding = new YcsbBinding(store.table(0), inserted);
                        clients.add(_ -> workload.doTransaction(binding, null));
                    }
                    trial.time(mix + ", " + threads + (threads == 1 ? " thread" : " threads"), Target.of(2), clients);
                }
            }
            loader.checkAll();
        }
    }
}
