package dev.basalt.crash;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertNull;

import dev.basalt.Basalt;
import dev.basalt.Cursor;
import dev.basalt.Harness;
import dev.basalt.RecordCursor;
import dev.basalt.RecordTable;
import dev.basalt.Table;
import dev.basalt.core.io.Directory;
import dev.basalt.model.Column;
import dev.basalt.model.Filter;
import dev.basalt.model.KeyRange;
import dev.basalt.model.Row;
import dev.basalt.model.Schema;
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

    private Contents() {}

    static NavigableMap<String, String> of(Basalt db) {
        NavigableMap<String, String> all = new TreeMap<>();
        for (String table : db.tables()) {
            all.put(
                    table,
                    db.schema(table)
                            .map(schema -> String.join(",", names(schema)))
                            .orElse(BYTE_COLUMNS));
            all.putAll(byScan(db, table, false));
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
        NavigableMap<String, String> cells = new TreeMap<>();
        if (db.schema(table).isPresent()) {
            RecordTable<Row> rows = db.rows(table);
            try (RecordCursor<Row> cursor = reverse ? rows.scanReverse(KeyRange.all()) : rows.scan(KeyRange.all())) {
                while (cursor.next()) {
                    Row row = cursor.value();
                    add(cells, table, names(row.schema()), row::get);
                }
            }
        } else {
            Table rows = db.table(table);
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
