package dev.basalt.bench.suite;

import com.google.common.math.Stats;
import dev.basalt.Basalt;
import dev.basalt.Durability;
import dev.basalt.Options;
import dev.basalt.bench.result.Target;
import dev.basalt.bench.result.Unit;
import dev.basalt.bench.side.Side;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** The bytes of each real table: a whole cooled store, beside Parquet with zstd and beside DuckDB's own file. */
final class SizeSuite {
    private static final Target NEAR_PARQUET = Target.of(1 / 1.1);
    private static final Target UNDER_DUCKDB = Target.of(1 / 0.7);

    private SizeSuite() {}

    static void run(Trial trial) throws IOException, SQLException {
        List<Double> logarithms = new ArrayList<>();
        for (RealTable table : RealTable.values()) {
            Path folder = Files.createDirectory(trial.directory().resolve(table.toString()));
            double besideParquet;
            double besideDuckDb;
            if (trial.side() == Side.DUCKDB) {
                Path parquet = folder.resolve("table.parquet");
                Path own = folder.resolve("table.duckdb");
                writeWithDuckDb(table, trial.entries(), own, parquet);
                besideParquet = (double) Files.size(parquet);
                besideDuckDb = (double) Files.size(own);
            } else {
                besideParquet = (double) cooledBytes(Dataset.of(table, trial.entries()), folder);
                besideDuckDb = besideParquet;
            }
            trial.record(table + ", beside Parquet", Unit.BYTES, Target.NONE, besideParquet);
            trial.record(table + ", beside DuckDB's file", Unit.BYTES, UNDER_DUCKDB, besideDuckDb);
            logarithms.add(Math.log(besideParquet));
        }
        trial.record("geometric mean, beside Parquet", Unit.BYTES, NEAR_PARQUET, Math.exp(Stats.meanOf(logarithms)));
    }

    private static long cooledBytes(Dataset data, Path folder) throws IOException {
        try (Basalt db = Basalt.open(folder, Options.defaults().withDurability(Durability.BUFFERED))) {
            data.load(db, "t");
            db.cool();
            data.checkHeldBy(db.rows("t"));
        }
        long bytes = 0;
        for (Path file : Linux.files(folder)) {
            bytes += Files.size(file);
        }
        return bytes;
    }

    private static void writeWithDuckDb(RealTable table, int limit, Path own, Path parquet) throws SQLException {
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:" + own);
                Statement statement = duck.createStatement()) {
            // Only Basalt needs the row number as a key, so only Basalt pays for it.
            String columns = table == RealTable.TRIPS ? "* EXCLUDE (id)" : "*";
            statement.execute("CREATE TABLE t AS SELECT " + columns + " FROM (" + table.query(limit) + ")");
            statement.execute("CHECKPOINT");
            statement.execute("COPY t TO " + RealTable.literal(parquet) + " (COMPRESSION zstd)");
        }
    }
}
