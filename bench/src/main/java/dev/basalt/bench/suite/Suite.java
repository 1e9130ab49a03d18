package dev.basalt.bench.suite;

import dev.basalt.bench.result.Target;
import dev.basalt.bench.result.Unit;
import dev.basalt.bench.side.Side;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** A group of measurements that share one JVM and one load. */
public enum Suite {
    HOT,
    OVERWRITE,
    SEQUENTIAL,
    SYNCED,
    LATENCY,
    COLD,
    COLD_TEXT,
    ROWS_5,
    ROWS_19,
    ROWS_100,
    YCSB,
    PREFIXES,
    VALUES_16B,
    VALUES_4K,
    VALUES_1M,
    RECORDS,
    QUEUE,
    TABLES,
    TINY,
    ANALYTICS,
    LARGE;

    /** The figure of {@link #HOT} that paces {@link #LATENCY}. */
    public static final String PACING_FIGURE = ReadSuites.RANDOM_PUT;

    public static final String DATA_VARIABLE = Dataset.FOLDER_VARIABLE;
    public static final double MEBIBYTE = 1 << 20;

    public List<Side> sides() {
        return switch (this) {
            case HOT, LARGE -> List.of(Side.BASALT, Side.ROCKSDB, Side.LMDB);
            case ANALYTICS -> List.of(Side.BASALT, Side.DUCKDB);
            default -> List.of(Side.BASALT, Side.ROCKSDB);
        };
    }

    public boolean needsRealData() {
        return this == COLD_TEXT || this == ROWS_5 || this == ROWS_19 || this == ROWS_100 || this == ANALYTICS;
    }

    public int defaultEntries() {
        return this == LARGE ? 50_000_000 : 5_000_000;
    }

    public List<String> jvmOptions() {
        return switch (this) {
            case LARGE -> List.of("-Xmx1g");
            case ANALYTICS -> List.of("-Xmx2g", "-XX:ActiveProcessorCount=2");
            default -> List.of("-Xmx2g");
        };
    }

    /** Runs the workloads, then measures the files that the closed store has left. */
    public void run(Trial trial) throws Exception {
        switch (this) {
            case HOT -> ReadSuites.hot(trial, 1);
            case OVERWRITE -> WriteSuites.overwrite(trial);
            case SEQUENTIAL -> WriteSuites.sequential(trial);
            case SYNCED -> WriteSuites.synced(trial);
            case LATENCY -> WriteSuites.latency(trial);
            case COLD -> ReadSuites.cold(trial);
            case COLD_TEXT -> RowSuite.asText(trial, Dataset.flights(trial.entries()));
            case ROWS_5 -> RowSuite.run(trial, Dataset.trips(trial.entries()), Target.NONE);
            case ROWS_19 -> RowSuite.run(trial, Dataset.flights(trial.entries()), Target.of(2));
            case ROWS_100 ->
                RowSuite.run(trial, Dataset.flights(trial.entries()).widenedTo(100), Target.NONE);
            case YCSB -> YcsbSuite.run(trial);
            case PREFIXES -> WideSuites.prefixes(trial);
            case VALUES_16B -> WideSuites.values(trial, 16);
            case VALUES_4K -> WideSuites.values(trial, 4 << 10);
            case VALUES_1M -> WideSuites.values(trial, 1 << 20);
            case RECORDS -> RecordSuite.run(trial);
            case QUEUE -> WideSuites.queue(trial);
            case TABLES -> WideSuites.tables(trial);
            case TINY -> WideSuites.tiny(trial);
            case ANALYTICS -> AnalyticsSuite.run(trial);
            case LARGE -> ReadSuites.hot(trial, 2.0 / 3);
        }
        long bytes = 0;
        for (Path file : Linux.files(trial.directory())) {
            bytes += Files.size(file);
        }
        trial.record("disk used", Unit.MEBIBYTES, diskTarget(), bytes / MEBIBYTE);
    }

    private Target diskTarget() {
        return switch (this) {
            case OVERWRITE -> Target.NO_WORSE;
            case COLD, COLD_TEXT -> Target.of(1 / 1.2);
            default -> Target.NONE;
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
