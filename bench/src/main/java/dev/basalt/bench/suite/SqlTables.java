package dev.basalt.bench.suite;

import static java.util.Objects.requireNonNull;

import dev.basalt.Basalt;
import dev.basalt.Batch;
import dev.basalt.RecordCursor;
import dev.basalt.RecordTable;
import dev.basalt.model.KeyRange;
import dev.basalt.model.Row;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;

/** The real tables in Basalt or in DuckDB. Past its own rows, {@code trips} goes on in copies, each a year later. */
record SqlTables(List<RealTable> tables, int tripRows) {
    static final int REAL_TRIPS = 3_000_000;

    /** With no file, DuckDB keeps the tables in memory. */
    Connection inDuckDb(String file) throws SQLException {
        Connection duck = DriverManager.getConnection("jdbc:duckdb:" + file);
        try (Statement setUp = duck.createStatement()) {
            setUp.execute("SET threads = " + Runtime.getRuntime().availableProcessors());
            for (RealTable table : tables) {
                setUp.execute("CREATE TABLE " + table + " AS " + table.query(tripRows));
            }
            for (int copy = 1; copy < Math.ceilDiv(tripRows, REAL_TRIPS); copy++) {
                setUp.execute(
                        "INSERT INTO trips SELECT * REPLACE (id + " + copy * REAL_TRIPS + " AS id, date + to_years("
                                + copy + ") AS date) FROM trips WHERE id < "
                                + Math.min(REAL_TRIPS, tripRows - copy * REAL_TRIPS)
                                + " ORDER BY id");
            }
            setUp.execute("CHECKPOINT");
        }
        return duck;
    }

    void inBasalt(Basalt db) throws SQLException {
        for (RealTable table : tables) {
            Dataset data = Dataset.of(table, tripRows);
            RecordTable<Row> rows = data.load(db, table.toString());
            for (int copy = 1; table == RealTable.TRIPS && copy < Math.ceilDiv(tripRows, REAL_TRIPS); copy++) {
                addCopy(db, rows, data, copy);
            }
        }
        db.cool();
        db.awaitIdle();
    }

    private void addCopy(Basalt db, RecordTable<Row> trips, Dataset data, int copy) {
        data.forEachBatch(rows -> {
            Batch batch = new Batch();
            for (Row row : rows) {
                long id = requireNonNull(row.get("id", Long.class)) + (long) copy * REAL_TRIPS;
                LocalDateTime date = requireNonNull(row.get("date", LocalDateTime.class));
                if (id < tripRows) {
                    batch.put(trips, row.with("id", id).with("date", date.plusYears(copy)));
                }
            }
            db.write(batch);
        });
    }

    /**
     * Writes a random share of every table again, in a random order. The rows keep their values, so the right answers
     * stay the same, which the store cannot know.
     */
    void overwrite(Basalt db, double fromShare, double toShare) {
        for (RealTable table : tables) {
            RecordTable<Row> rows = db.rows(table.toString());
            // Each row draws the same number every time, so a later share adds to the earlier ones.
            SplittableRandom draws = new SplittableRandom(table.name().hashCode());
            List<Row> chosen = new ArrayList<>();
            try (RecordCursor<Row> cursor = rows.scan(KeyRange.all())) {
                while (cursor.next()) {
                    double draw = draws.nextDouble();
                    if (draw >= fromShare && draw < toShare) {
                        chosen.add(cursor.value());
                    }
                }
            }
            Collections.shuffle(chosen, draws);
            chosen.forEach(rows::put);
        }
        db.awaitIdle();
    }
}
