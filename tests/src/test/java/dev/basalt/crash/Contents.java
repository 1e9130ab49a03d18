package dev.basalt.crash;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import dev.basalt.Basalt;
import dev.basalt.Cursor;
import dev.basalt.Harness;
import dev.basalt.RecordCursor;
import dev.basalt.RecordReader;
import dev.basalt.Snapshot;
import dev.basalt.TableReader;
import dev.basalt.core.io.Directory;
import dev.basalt.model.Column;
import dev.basalt.model.Filter;
import dev.basalt.model.KeyRange;
import dev.basalt.model.Row;
import dev.basalt.model.Schema;
import dev.basalt.report.IndexInfo;
import dev.basalt.report.Tag;
import dev.basalt.scan.BatchCursor;
import dev.basalt.scan.ColumnBatch;
import dev.basalt.scan.ColumnScan;
import dev.basalt.scan.ColumnSource;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** All that a store holds, as {@code table -> its columns} and {@code table/key/column -> value}, with no nulls. */
final class Contents {
    static final String BYTE_COLUMNS = "key,value";
    /** With an index's name, the key of its table's. Reading the contents checks that the two agree. */
    static final String INDEXES = "~indexes/";
    /** With a tag's name, the key of all its contents. These sort last. */
    static final String TAGS = "~tags/";

    private Contents() {}

    static NavigableMap<String, String> of(Basalt db) {
        NavigableMap<String, String> all;
        try (Snapshot now = db.snapshot()) {
            all = of(now);
        }
        for (Tag tag : db.tags()) {
            try (Snapshot then = db.asOf(tag.name())) {
                all.put(TAGS + tag.name(), of(then).toString());
            }
        }
        return all;
    }

    static NavigableMap<String, String> of(Snapshot db) {
        NavigableMap<String, String> all = new TreeMap<>();
        for (String table : db.tables()) {
            all.put(
                    table,
                    db.schema(table)
                            .map(schema -> String.join(",", names(schema)))
                            .orElse(BYTE_COLUMNS));
            NavigableMap<String, String> cells = byScan(db, table, false);
            all.putAll(cells);
            for (IndexInfo index : db.schema(table).isPresent() ? db.rows(table).indexes() : List.<IndexInfo>of()) {
                all.put(INDEXES + index.name(), table);
                assertEquals(
                        cells, cells(table, db.rows(table).index(index.name()).scan(KeyRange.all())));
            }
        }
        return all;
    }

    static NavigableMap<String, String> of(Directory directory) {
        try (Basalt db = Harness.open(directory, Stores.readOnly())) {
            return of(db);
        }
    }

    /** The cells of one table. */
    static NavigableMap<String, String> cellsOf(NavigableMap<String, String> all, String table) {
        return all.subMap(table + "/", true, table + "0", false);
    }

    static NavigableMap<String, String> byScan(Basalt db, String table, boolean reverse) {
        try (Snapshot now = db.snapshot()) {
            return byScan(now, table, reverse);
        }
    }

    private static NavigableMap<String, String> cells(String table, RecordCursor<Row> cursor) {
        NavigableMap<String, String> cells = new TreeMap<>();
        try (cursor) {
            while (cursor.next()) {
                Row row = cursor.value();
                add(cells, table, names(row.schema()), row::get);
            }
        }
        return cells;
    }

    private static NavigableMap<String, String> byScan(Snapshot db, String table, boolean reverse) {
        NavigableMap<String, String> cells = new TreeMap<>();
        if (db.schema(table).isPresent()) {
            RecordReader<Row> rows = db.rows(table);
            cells.putAll(cells(table, reverse ? rows.scanReverse(KeyRange.all()) : rows.scan(KeyRange.all())));
        } else {
            TableReader rows = db.table(table);
            try (Cursor cursor = reverse ? rows.scanReverse(KeyRange.all()) : rows.scan(KeyRange.all())) {
                while (cursor.next()) {
                    cells.put(table + "/" + text(cursor.key()) + "/value", text(cursor.value()));
                }
            }
        }
        return cells;
    }

    static NavigableMap<String, String> byGet(Basalt db, String table, String key) {
        NavigableMap<String, String> cells = new TreeMap<>();
        if (db.schema(table).isPresent()) {
            Row row = db.rows(table).get(key);
            if (row != null) {
                add(cells, table, names(row.schema()), row::get);
            }
        } else {
            byte[] value = db.table(table).get(bytes(key));
            if (value != null) {
                cells.put(table + "/" + key + "/value", text(value));
            }
        }
        return cells;
    }

    static NavigableMap<String, String> byColumn(Basalt db, String table) {
        NavigableMap<String, String> cells = new TreeMap<>();
        ColumnSource source = db.schema(table).isPresent() ? db.rows(table) : db.table(table);
        List<String> columns = names(source.schema());
        try (ColumnScan scan = source.scanColumns(columns, Filter.all(), KeyRange.all())) {
            BatchCursor batches = scan.batches();
            for (ColumnBatch next = batches.next(); next != null; next = batches.next()) {
                ColumnBatch batch = next;
                IntStream.range(0, batch.size())
                        .forEach(row -> add(
                                cells,
                                table,
                                columns,
                                column -> batch.column(column).get(row)));
            }
        }
        return cells;
    }

    private static void add(Map<String, String> cells, String table, List<String> columns, IntFunction<Object> row) {
        for (int column = 1; column < columns.size(); column++) {
            if (row.apply(column) != null) {
                assertNull(cells.put(
                        table + "/" + text(row.apply(0)) + "/" + columns.get(column), text(row.apply(column))));
            }
        }
    }

    private static List<String> names(Schema schema) {
        return schema.columns().stream().map(Column::name).toList();
    }

    static byte[] bytes(String text) {
        return text.getBytes(UTF_8);
    }

    static String text(Object value) {
        return value instanceof byte[] bytes ? new String(bytes, UTF_8) : value.toString();
    }
}
