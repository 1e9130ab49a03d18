package dev.basalt.bench.suite;

import dev.basalt.bench.side.Side;
import java.util.List;
import java.util.stream.Stream;

/** What a kind of suite needs: its peers, its data, its scale and its JVM. */
record Family(List<Side> sides, boolean needsRealData, int entries, List<String> jvmOptions) {
    private static final String VECTOR_API = "--add-modules=jdk.incubator.vector";

    static final Family KEYS =
            new Family(List.of(Side.BASALT, Side.ROCKSDB), false, 5_000_000, List.of("-Xmx2g", VECTOR_API));
    static final Family ROWS = new Family(KEYS.sides, true, KEYS.entries, KEYS.jvmOptions);
    static final Family QUERIES =
            new Family(List.of(Side.BASALT, Side.DUCKDB), true, SqlTables.REAL_TRIPS, KEYS.jvmOptions);

    /** With the collector that {@code basalt serve} runs with. */
    static final Family SERVER = KEYS.inJvm("-Xmx1g", "-XX:+UseSerialGC");

    Family beside(Side... peers) {
        return new Family(
                Stream.concat(Stream.of(Side.BASALT), Stream.of(peers)).toList(), needsRealData, entries, jvmOptions);
    }

    Family alone() {
        return beside();
    }

    Family tenTimes() {
        return new Family(sides, needsRealData, 10 * entries, jvmOptions);
    }

    Family inJvm(String... options) {
        return new Family(sides, needsRealData, entries, List.of(options));
    }

    Family withoutVectorApi() {
        return inJvm(
                jvmOptions.stream().filter(option -> !option.equals(VECTOR_API)).toArray(String[]::new));
    }

    boolean isLarge() {
        return entries > KEYS.entries;
    }
}
