package dev.basalt.bench.suite;

import static dev.basalt.bench.suite.Family.KEYS;
import static dev.basalt.bench.suite.Family.QUERIES;
import static dev.basalt.bench.suite.Family.ROWS;
import static dev.basalt.bench.suite.Family.SERVER;

import dev.basalt.bench.result.Target;
import dev.basalt.bench.result.Unit;
import dev.basalt.bench.side.Program;
import dev.basalt.bench.side.Side;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** A group of measurements that share one JVM and one load. */
@SuppressWarnings("ImmutableEnumChecker") // A family's lists are immutable, and a workload has no state.
public enum Suite {
    HOT(KEYS.beside(Side.ROCKSDB, Side.LMDB), trial -> ReadSuites.hot(trial, 1)),
    OVERWRITE(KEYS, WriteSuites::overwrite),
    SEQUENTIAL(KEYS, WriteSuites::sequential),
    SYNCED(KEYS, WriteSuites::synced),
    LATENCY(KEYS, WriteSuites::latency),
    COLD(KEYS, ReadSuites::cold),
    COLD_TEXT(ROWS, trial -> RowSuite.asText(trial, Dataset.flights(trial.entries()))),
    ROWS_5(ROWS, trial -> RowSuite.run(trial, Dataset.trips(trial.entries()), Target.NONE)),
    ROWS_19(ROWS, trial -> RowSuite.run(trial, Dataset.flights(trial.entries()), Target.of(2))),
    ROWS_100(ROWS, trial -> RowSuite.run(trial, Dataset.flights(trial.entries()).widenedTo(100), Target.NONE)),
    INDEX(ROWS, trial -> IndexSuite.run(trial, 1)),
    INDEX_LARGE(ROWS.tenTimes(), trial -> IndexSuite.run(trial, 10)),
    YCSB(KEYS, YcsbSuite::run),
    PREFIXES(KEYS, WideSuites::prefixes),
    VALUES_16B(KEYS, trial -> WideSuites.values(trial, 16)),
    VALUES_4K(KEYS, trial -> WideSuites.values(trial, 4 << 10)),
    VALUES_1M(KEYS, trial -> WideSuites.values(trial, 1 << 20)),
    RECORDS(KEYS, RecordSuite::run),
    QUEUE(KEYS, WideSuites::queue),
    TABLES(KEYS, WideSuites::tables),
    TINY(KEYS, WideSuites::tiny),
    LARGE(KEYS.beside(Side.ROCKSDB, Side.LMDB).tenTimes().inJvm("-Xmx1g"), trial -> ReadSuites.hot(trial, 2.0 / 3)),
    SERVER_SYNCED(SERVER.beside(Side.VALKEY), ServerSuites::synced),
    SERVER_BUFFERED(SERVER.beside(Side.KVROCKS), ServerSuites::buffered),
    SERVER_SCALE(SERVER.alone(), ServerSuites::scale),
    SQL(QUERIES, SqlSuite::scans),
    SQL_PLAIN(QUERIES.withoutVectorApi(), SqlSuite::plainScans),
    SQL_SHAPES(QUERIES, SqlSuite::shapes),
    SQL_LARGE(QUERIES.tenTimes(), SqlSuite::scans),
    SQL_LARGE_PLAIN(QUERIES.tenTimes().withoutVectorApi(), SqlSuite::plainScans),
    SIZE(QUERIES, SizeSuite::run),
    COOLING(ROWS.alone(), CoolingSuite::run),
    TRANSFER(QUERIES, TransferSuite::run),
    TRANSFER_FORMATS(QUERIES, TransferSuite::formats),
    TRANSFER_LARGE(QUERIES.tenTimes(), TransferSuite::run),
    JSON_GETS(ROWS, JsonSuites::gets),
    JSON_SQL(QUERIES, JsonSuites::queries),
    JDBC(KEYS.beside(Side.DUCKDB), JdbcSuite::run),
    AGGREGATE(ROWS, AggregateSuite::run),
    BESIDE_SCAN(ROWS.alone(), BesideScanSuite::run),
    BUSY_APPENDS(ROWS.alone(), BusySuite::appends),
    BUSY_UUIDS(ROWS.alone(), BusySuite::randomInserts);

    /** The figure of {@link #HOT} that paces {@link #LATENCY}. */
    public static final String PACING_FIGURE = ReadSuites.RANDOM_PUT;

    public static final String DATA_VARIABLE = Dataset.FOLDER_VARIABLE;
    public static final double MEBIBYTE = 1 << 20;

    private interface Workloads {
        void run(Trial trial) throws Exception;
    }

    private final Family family;
    private final Workloads workloads;

    Suite(Family family, Workloads workloads) {
        this.family = family;
        this.workloads = workloads;
    }

    public List<Side> sides() {
        return family.sides();
    }

    public boolean needsRealData() {
        return family.needsRealData();
    }

    /** Too long to run unless it is asked for. */
    public boolean isLarge() {
        return family.isLarge();
    }

    public List<Program> missingPrograms() {
        return name().startsWith("SERVER_") ? Program.missing() : List.of();
    }

    /** Whether it times whole processes that it starts, so that its own JVM's warmth and memory are of no account. */
    public boolean timesProcesses() {
        return name().startsWith("TRANSFER");
    }

    public int defaultEntries() {
        return family.entries();
    }

    public List<String> jvmOptions() {
        return family.jvmOptions();
    }

    /** Runs the workloads, then measures the files that the closed store has left. */
    public void run(Trial trial) throws Exception {
        workloads.run(trial);
        if (timesProcesses()) {
            return;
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
