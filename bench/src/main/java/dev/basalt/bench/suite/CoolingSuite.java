package dev.basalt.bench.suite;

import dev.basalt.Basalt;
import dev.basalt.Durability;
import dev.basalt.Options;
import dev.basalt.bench.result.Target;
import dev.basalt.bench.result.Unit;
import dev.basalt.report.TableReport;
import java.sql.SQLException;

/** Cells a second that one thread turns from compacted rows into stripes, reading and syncing included. */
final class CoolingSuite {
    private CoolingSuite() {}

    static void run(Trial trial) throws SQLException {
        long allCells = 0;
        long allNanos = 0;
        for (RealTable table : RealTable.values()) {
            Dataset data = Dataset.of(table, trial.entries());
            long cells = (long) data.rows * data.schema.columns().size();
            long nanos = nanosToCool(trial, table.toString(), data);
            trial.record(table + ", cells cooled", Unit.PER_SECOND, Target.NONE, cells * 1e9 / nanos);
            allCells += cells;
            allNanos += nanos;
        }
        trial.record("all tables, cells cooled", Unit.PER_SECOND, Target.NONE, allCells * 1e9 / allNanos);
    }

    private static long nanosToCool(Trial trial, String name, Dataset data) {
        Options options = Options.defaults().withDurability(Durability.BUFFERED);
        try (Basalt db = Basalt.open(trial.directory().resolve(name), options)) {
            data.load(db, name);
            db.compact();
            db.awaitIdle();
            if (db.inspect(name).ranges().stream().anyMatch(TableReport.Range::cold)) {
                throw new WrongAnswer(name + " cooled before the clock started");
            }
            long start = System.nanoTime();
            db.cool();
            long nanos = System.nanoTime() - start;
            if (!db.inspect(name).ranges().stream().allMatch(TableReport.Range::cold)) {
                throw new WrongAnswer(name + " did not cool");
            }
            data.checkHeldBy(db.rows(name));
            return nanos;
        }
    }
}
