package dev.basalt.bench.side;

import dev.basalt.Basalt;
import dev.basalt.Batch;
import dev.basalt.IndexReader;
import dev.basalt.RecordTable;
import dev.basalt.model.Row;
import java.util.List;

/** A table with one of Basalt's own indexes. */
record BasaltIndexedTable(Basalt db, RecordTable<Row> table, IndexReader<Row> index) implements IndexedTable {
    static BasaltIndexedTable open(Basalt db, Layout layout) {
        RecordTable<Row> table = layout.codec().open(db);
        db.createIndex("index", table.name(), List.of(layout.column()));
        return new BasaltIndexedTable(db, table, table.index("index"));
    }

    @Override
    public void insert(Row row) {
        table.put(row);
    }

    @Override
    public void insertAll(List<Row> rows) {
        Batch batch = new Batch();
        rows.forEach(row -> batch.put(table, row));
        db.write(batch);
    }

    @Override
    public void replace(Row row) {
        table.put(row);
    }

    @Override
    public List<Row> find(String value) {
        return index.find(value);
    }
}
