package dev.basalt.cli.load;

import static java.util.Objects.requireNonNull;

import dev.basalt.Basalt;
import dev.basalt.Batch;
import dev.basalt.RecordCursor;
import dev.basalt.RecordTable;
import dev.basalt.cli.csv.CsvColumn;
import dev.basalt.cli.csv.CsvFile;
import dev.basalt.model.Column;
import dev.basalt.model.ColumnType;
import dev.basalt.model.KeyRange;
import dev.basalt.model.Row;
import dev.basalt.model.Schema;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A file that has been read whole and found fit for its table. Nothing is written until {@link #writeTo}. */
public final class CsvImport {
    private static final String ROW_NUMBER = "_row";
    private static final int BATCH_ROWS = 1024;
    private static final int BATCH_CHARACTERS = 1 << 20;

    private final CsvFile file;
    private final List<CsvColumn> columns;
    private final Schema schema;
    /** For each of the schema's columns, its place in the file, or -1. */
    private final int[] places;
    /** The schema's column that takes row numbers, or -1. */
    private final int numberedColumn;

    private final long firstNumber;

    private CsvImport(CsvFile file, List<CsvColumn> columns, Schema schema, long firstNumber) {
        this.file = file;
        this.columns = columns;
        this.schema = schema;
        this.firstNumber = firstNumber;
        places = schema.columns().stream()
                .mapToInt(column -> file.names().indexOf(column.name()))
                .toArray();
        numberedColumn = isNumbered(schema, file)
                ? schema.indexOf(schema.key().getFirst().name())
                : -1;
    }

    /** Plans a table with the file's own columns. With no key, rows are numbered from 1. */
    public static CsvImport asNewTable(CsvFile file, List<String> key) {
        key.forEach(name -> file.requireColumn(name, "--key"));
        List<CsvColumn> columns = file.inferColumns(Map.of());
        Schema.Builder schema = Schema.builder().key(key.toArray(String[]::new));
        if (key.isEmpty()) {
            String name = ROW_NUMBER;
            while (file.names().contains(name)) {
                name = "_" + name;
            }
            schema.column(name, ColumnType.LONG).key(name);
        }
        columns.forEach(column -> schema.column(column.name(), column.type()));
        CsvImport plan = new CsvImport(file, columns, schema.build(), 1);
        // An inferred type holds every cell by its making, so only keys and given types are left to check.
        List<Column> unproven = plan.schema.columns().stream()
                .filter(column -> key.contains(column.name()) || file.isTypeGiven(column.name()))
                .toList();
        if (!unproven.isEmpty()) {
            new RowChecker(plan, unproven, null).check();
        }
        return plan;
    }

    /** Plans more rows for a table. Columns are matched by name, and row numbers go on from the last. */
    public static CsvImport asMoreRows(CsvFile file, RecordTable<Row> table) {
        Schema schema = table.schema();
        Map<String, ColumnType> types = new HashMap<>();
        file.names().forEach(name -> types.put(name, schema.column(name).type()));
        boolean numbered = isNumbered(schema, file);
        for (Column column : schema.columns()) {
            if (!types.containsKey(column.name())
                    && !column.nullable()
                    && !(numbered && schema.key().contains(column))) {
                throw file.source()
                        .problem("has no column " + column.name() + ", which table " + table.name() + " needs");
            }
        }
        CsvImport plan = new CsvImport(file, file.inferColumns(types), schema, numbered ? lastNumber(table) + 1 : 1);
        new RowChecker(plan, schema.columns(), table).check();
        return plan;
    }

    private static boolean isNumbered(Schema schema, CsvFile file) {
        Column first = schema.key().getFirst();
        return schema.key().size() == 1
                && first.type().equals(ColumnType.LONG)
                && first.name().matches("_*" + ROW_NUMBER)
                && !file.names().contains(first.name());
    }

    private static long lastNumber(RecordTable<Row> table) {
        try (RecordCursor<Row> last = table.scanReverse(KeyRange.all())) {
            return last.next()
                    ? requireNonNull(
                            last.value().get(table.schema().key().getFirst().name(), Long.class))
                    : 0;
        }
    }

    public Schema schema() {
        return schema;
    }

    public List<CsvColumn> columns() {
        return columns;
    }

    CsvFile file() {
        return file;
    }

    /** The value for one of the schema's columns in the current row, which has {@code rowsBefore} rows above it. */
    @Nullable
    Object value(CsvFile.Rows row, long rowsBefore, int column) {
        int place = places[column];
        if (place >= 0) {
            return columns.get(place).value(row.cell(place));
        }
        return column == numberedColumn ? Long.valueOf(Math.addExact(firstNumber, rowsBefore)) : null;
    }

    /** Writes the rows in batches, and returns how many there were. */
    public long writeTo(Basalt db, RecordTable<Row> table) {
        Schema stored = table.schema();
        @Nullable Object[] values = new Object[places.length];
        Batch batch = new Batch();
        long batchCharacters = 0;
        long written = 0;
        try (CsvFile.Rows rows = file.rows()) {
            while (rows.next()) {
                for (int i = 0; i < values.length; i++) {
                    values[i] = value(rows, written, i);
                }
                batch.put(table, stored.row(values));
                written++;
                batchCharacters += rows.characters();
                if (batch.size() == BATCH_ROWS || batchCharacters >= BATCH_CHARACTERS) {
                    db.write(batch);
                    batch.clear();
                    batchCharacters = 0;
                }
            }
        }
        db.write(batch);
        return written;
    }
}
