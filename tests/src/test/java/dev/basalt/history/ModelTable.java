package dev.basalt.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.basalt.core.row.Cells;
import dev.basalt.core.row.FieldReader;
import dev.basalt.core.row.RowFormat;
import dev.basalt.model.Column;
import dev.basalt.model.ColumnType;
import dev.basalt.model.JsonField;
import dev.basalt.model.KeyRange;
import dev.basalt.model.Row;
import dev.basalt.model.Schema;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** What one table should hold. Its keys are drawn in advance and sorted, and the map knows each by its place. */
final class ModelTable {
    static final long NEVER = Long.MAX_VALUE;
    private static final Column EXPIRES_AT = new Column(3, "expires_at", ColumnType.INSTANT, true);

    /** Cells by column id, in the type that each column had when the row was written. */
    record Entry(Map<Integer, Object> cells, long expiresAt) {}

    /** A key range, and the places of the keys in it. */
    record Span(int from, int to, KeyRange range) {}

    /** A put of one key, or with no entry a delete of one key or, given a range, of many. */
    record Write(ModelTable table, int from, int to, Entry entry, KeyRange range) {}

    final String name;
    /** Tells a table from a later one of the same name. */
    final int id;

    final List<List<Object>> keys;
    final NavigableMap<Integer, Entry> rows;
    Schema schema;
    int lastColumnId;
    /** How often it has been altered, on the way to this schema. */
    int alterations;
    /** The ids of each index's columns. */
    final NavigableMap<String, List<Integer>> indexes = new TreeMap<>();

    ModelTable(String name, int id, Schema schema, List<List<Object>> keys) {
        this(name, id, schema, keys, new TreeMap<>());
    }

    private ModelTable(String name, int id, Schema schema, List<List<Object>> keys, NavigableMap<Integer, Entry> rows) {
        this.name = name;
        this.id = id;
        this.schema = schema;
        this.keys = keys;
        this.rows = rows;
        this.lastColumnId = schema.columns().size();
    }

    ModelTable copy() {
        ModelTable copy = new ModelTable(name, id, schema, keys, new TreeMap<>(rows));
        copy.lastColumnId = lastColumnId;
        copy.alterations = alterations;
        copy.indexes.putAll(indexes);
        return copy;
    }

    List<Column> indexColumns(String index) {
        return indexes.get(index).stream()
                .map(column -> schema.columns().get(schema.indexOfId(column)))
                .toList();
    }

    boolean isIndexed(Column column) {
        return indexes.values().stream().anyMatch(ids -> ids.contains(column.id()));
    }

    void apply(Write write) {
        if (write.entry == null) {
            rows.subMap(write.from, write.to).clear();
        } else {
            rows.put(write.from, write.entry);
        }
    }

    /** Replaces a column, or drops it if {@code changed} is null, or adds one if {@code old} is. */
    void alter(Column old, Column changed) {
        alterations++;
        UnaryOperator<Column> replacing = column -> column.equals(old) ? changed : column;
        schema = new Schema(
                Stream.concat(schema.columns().stream().map(replacing), Stream.ofNullable(old == null ? changed : null))
                        .filter(Objects::nonNull)
                        .toList(),
                schema.key().stream().map(replacing).map(Column::name).toList());
    }

    /** What a column scan can read, which for a byte table includes the expiry. */
    Schema scanned() {
        return schema.equals(RowFormat.RAW.schema())
                ? new Schema(
                        Stream.concat(schema.columns().stream(), Stream.of(EXPIRES_AT))
                                .toList(),
                        List.of("key"))
                : schema;
    }

    Entry live(int place, long nowMillis) {
        Entry entry = rows.get(place);
        return entry != null && entry.expiresAt > nowMillis ? entry : null;
    }

    Row row(Entry entry) {
        return entry == null
                ? null
                : schema.row(schema.columns().stream()
                        .map(column -> cell(entry, column))
                        .toArray());
    }

    /** What a column scan gives for a name, which may be a JSON field's. */
    Object scannedCell(Entry entry, String name) {
        JsonField.Reference reference = JsonField.Reference.parse(name);
        Object cell = cell(entry, scanned().column(reference == null ? name : reference.column()));
        if (reference == null || cell == null) {
            return cell;
        }
        byte[] document = cell instanceof String text ? text.getBytes(UTF_8) : (byte[]) cell;
        Cells field = new Cells(1);
        new FieldReader(reference.field()).read(document, 0, document.length, field, 0);
        return field.get(0, reference.field().type());
    }

    static Object cell(Entry entry, Column column) {
        if (column.equals(EXPIRES_AT)) {
            return entry.expiresAt == NEVER ? null : Instant.ofEpochMilli(entry.expiresAt);
        }
        Object value = entry.cells.get(column.id());
        if (!(value instanceof Number number) || column.type().kind().javaType().isInstance(value)) {
            return value;
        }
        return switch (column.type().kind()) {
            case LONG -> (Object) number.longValue();
            case DOUBLE -> (Object) number.doubleValue();
            default -> BigDecimal.valueOf(number.longValue());
        };
    }

    /** A row as a list that equals another when their values do. */
    static List<Object> comparable(Row row) {
        return row == null ? null : comparable(row.schema().columns().size(), row::get);
    }

    static List<Object> comparable(int size, IntFunction<Object> cells) {
        List<Object> values = new ArrayList<>(size);
        for (int i = 0; i < size; i++) {
            Object value = cells.apply(i);
            values.add(
                    value instanceof byte[] bytes
                            ? HexFormat.of().formatHex(bytes)
                            : value instanceof BigDecimal decimal ? decimal.stripTrailingZeros() : value);
        }
        return values;
    }
}
