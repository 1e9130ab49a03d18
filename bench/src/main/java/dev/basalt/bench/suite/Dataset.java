package dev.basalt.bench.suite;

import static java.util.Objects.requireNonNull;

import dev.basalt.Basalt;
import dev.basalt.Batch;
import dev.basalt.RecordCursor;
import dev.basalt.RecordTable;
import dev.basalt.model.Column;
import dev.basalt.model.ColumnType;
import dev.basalt.model.KeyRange;
import dev.basalt.model.Row;
import dev.basalt.model.Schema;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Real rows in key order, read through DuckDB and held in memory by column. */
final class Dataset {
    static final String FOLDER_VARIABLE = RealTable.FOLDER_VARIABLE;

    /** How many rows apart the joined copies of a widened table lie. */
    private static final int SHIFT_ROWS = 50_021;

    final Schema schema;
    final int rows;
    private final List<List<@Nullable Object>> columns;

    private Dataset(Schema schema, List<List<@Nullable Object>> columns) {
        this.schema = schema;
        this.columns = columns;
        this.rows = columns.getFirst().size();
    }

    static Dataset trips(int limit) throws SQLException {
        return of(RealTable.TRIPS, limit);
    }

    static Dataset flights(int limit) throws SQLException {
        return of(RealTable.FLIGHTS, limit);
    }

    /** The first {@code limit} rows of a table. */
    static Dataset of(RealTable table, int limit) throws SQLException {
        String[] key = table.key().toArray(String[]::new);
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = duck.createStatement();
                ResultSet rows = statement.executeQuery(table.query(limit))) {
            Schema schema = schemaOf(rows.getMetaData()).key(key).build();
            List<List<@Nullable Object>> columns = new ArrayList<>();
            schema.columns().forEach(_ -> columns.add(new ArrayList<>()));
            // Equal cells share one object, or the rows would outweigh the store. Row numbers never repeat.
            Map<Object, Object> shared = new HashMap<>();
            while (rows.next()) {
                for (int i = 0; i < columns.size(); i++) {
                    boolean isTime = schema.columns().get(i).type().equals(ColumnType.TIMESTAMP);
                    Object cell = isTime ? rows.getObject(i + 1, LocalDateTime.class) : rows.getObject(i + 1);
                    columns.get(i)
                            .add(
                                    cell == null || cell instanceof Long
                                            ? cell
                                            : shared.computeIfAbsent(cell, same -> same));
                }
            }
            return new Dataset(schema, columns);
        }
    }

    private static Schema.Builder schemaOf(ResultSetMetaData columns) throws SQLException {
        Schema.Builder schema = Schema.builder();
        for (int i = 1; i <= columns.getColumnCount(); i++) {
            schema.column(
                    columns.getColumnName(i),
                    switch (columns.getColumnTypeName(i)) {
                        case "INTEGER" -> ColumnType.INT;
                        case "BIGINT" -> ColumnType.LONG;
                        case "DOUBLE" -> ColumnType.DOUBLE;
                        case "VARCHAR" -> ColumnType.TEXT;
                        case "TIMESTAMP" -> ColumnType.TIMESTAMP;
                        default -> throw new SQLException("unexpected column type " + columns.getColumnTypeName(i));
                    });
        }
        return schema;
    }

    /** Joins copies of the columns, each shifted by some rows, until there are {@code width}. */
    Dataset widenedTo(int width) {
        Schema.Builder wide =
                Schema.builder().key(schema.key().stream().map(Column::name).toArray(String[]::new));
        List<List<@Nullable Object>> cells = new ArrayList<>();
        for (int i = 0; i < width; i++) {
            int copy = i / columns.size();
            Column column = schema.columns().get(i % columns.size());
            wide.column(copy == 0 ? column.name() : column.name() + "_" + copy, column.type());
            cells.add(new ArrayList<>(columns.get(i % columns.size())));
            Collections.rotate(cells.getLast(), copy * SHIFT_ROWS);
        }
        return new Dataset(wide.build(), cells);
    }

    Row row(int index) {
        @Nullable Object[] cells = new Object[columns.size()];
        for (int i = 0; i < cells.length; i++) {
            cells[i] = columns.get(i).get(index);
        }
        return schema.row(cells);
    }

    Object[] key(int row) {
        Object[] key = new Object[schema.key().size()];
        for (int i = 0; i < key.length; i++) {
            Object cell = requireNonNull(
                    columns.get(schema.indexOf(schema.key().get(i).name())).get(row));
            // A row number is boxed afresh, to lie in memory beside the key that holds it.
            key[i] = cell instanceof Long number ? (Object) number.longValue() : cell;
        }
        return key;
    }

    /** Hands over every row, a batch at a time. */
    void forEachBatch(Consumer<List<Row>> writer) {
        for (int start = 0; start < rows; start += Workload.BATCH_ENTRIES) {
            writer.accept(IntStream.range(start, Math.min(rows, start + Workload.BATCH_ENTRIES))
                    .mapToObj(this::row)
                    .toList());
        }
    }

    /** Creates a table of this schema, and writes every row to it. */
    RecordTable<Row> load(Basalt db, String name) {
        RecordTable<Row> table = db.table(name, schema);
        forEachBatch(some -> {
            Batch batch = new Batch();
            some.forEach(row -> batch.put(table, row));
            db.write(batch);
        });
        return table;
    }

    /** Throws unless the table holds these rows and no others. */
    void checkHeldBy(RecordTable<Row> table) {
        try (RecordCursor<Row> cursor = table.scan(KeyRange.all())) {
            for (int index = 0; index < rows; index++) {
                if (!cursor.next() || !cursor.value().equals(row(index))) {
                    throw new WrongAnswer("did not get back " + row(index));
                }
            }
            if (cursor.next()) {
                throw new WrongAnswer("got back " + cursor.value() + ", which was never written");
            }
        }
    }
}
