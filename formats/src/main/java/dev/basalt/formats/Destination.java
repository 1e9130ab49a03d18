package dev.basalt.formats;

import dev.basalt.Basalt;
import dev.basalt.TableReader;
import dev.basalt.bulk.load.RowNumbers;
import dev.basalt.core.row.RowFormat;
import dev.basalt.formats.spi.Field;
import dev.basalt.formats.spi.InputFile;
import dev.basalt.model.Column;
import dev.basalt.model.ColumnType;
import dev.basalt.model.ConflictException;
import dev.basalt.model.Filter;
import dev.basalt.model.FormatException;
import dev.basalt.model.KeyRange;
import dev.basalt.model.Limits;
import dev.basalt.model.Schema;
import dev.basalt.model.SchemaException;
import dev.basalt.scan.ColumnScan;
import dev.basalt.scan.ColumnSource;
import dev.basalt.store.ExpiryColumn;
import dev.basalt.store.Ingestion;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The table that an import goes to, and the schema that it is to have. */
final class Destination {
    private final @Nullable Basalt db;
    private final String table;
    private final List<String> key;
    private final boolean bytes;
    private final boolean replaces;
    /** The schema that stays, if the table exists and is not being replaced. */
    private final @Nullable Schema kept;

    /** Refuses at once, before any file is read, what the table alone rules out. */
    Destination(@Nullable Basalt db, String table, Ingestion.Mode mode, List<String> key, boolean asBytes) {
        Limits.checkName(table, "table");
        this.db = db;
        this.table = table;
        this.key = key;
        replaces = mode == Ingestion.Mode.REPLACE;
        ColumnSource existing = db == null || !db.tables().contains(table) ? null : Export.anyTable(db, table);
        boolean holdsBytes = existing instanceof TableReader;
        if (existing != null && mode == Ingestion.Mode.NEW && hasRows(existing)) {
            throw new ConflictException("table " + table + " already has rows; say --append or --replace");
        }
        kept = existing == null || replaces ? null : existing.schema();
        if (asBytes && !key.isEmpty()) {
            throw new SchemaException("choose one of --bytes and --key: a byte table's key is its column key");
        } else if (kept != null && ((asBytes && !holdsBytes) || !(key.isEmpty() || isKeyOf(kept)))) {
            throw unchangeable(kept);
        }
        bytes = asBytes || (holdsBytes && (kept != null || key.isEmpty()));
    }

    private static boolean hasRows(ColumnSource table) {
        try (ColumnScan scan = table.scanColumns(List.of(), Filter.all(), KeyRange.all())) {
            return scan.batches().next() != null;
        }
    }

    private boolean isKeyOf(Schema schema) {
        List<String> names = schema.columns().stream().map(Column::name).toList();
        return key.stream()
                .map(name -> find(names, name))
                .toList()
                .equals(schema.key().stream().map(schema.columns()::indexOf).toList());
    }

    private SchemaException unchangeable(Schema schema) {
        return new SchemaException(
                "table " + table + " is " + schema + ", and only --replace changes its key or types");
    }

    /** The place of a name: as it is spelled, or else of the only one that differs just in letter case. -1 if neither. */
    static int find(List<String> names, String name) {
        int exact = names.indexOf(name);
        if (exact >= 0) {
            return exact;
        }
        int[] alike = IntStream.range(0, names.size())
                .filter(i -> names.get(i).equalsIgnoreCase(name))
                .toArray();
        return alike.length == 1 ? alike[0] : -1;
    }

    /** The types that are settled before the file is read. */
    Map<String, ColumnType> knownTypes() {
        List<Column> columns = bytes ? columnsOf(RowFormat.RAW).columns() : kept == null ? List.of() : kept.columns();
        Map<String, ColumnType> exact = new HashMap<>();
        columns.forEach(column -> exact.put(column.name(), column.type()));
        Map<String, ColumnType> anyCase = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        anyCase.putAll(exact);
        return anyCase.size() == exact.size() ? anyCase : exact;
    }

    /** What the batches for a table of this format hold. */
    Schema columnsOf(RowFormat format) {
        return ExpiryColumn.scannedSchema(format);
    }

    RowFormat formatFor(InputFile file, List<Field> fields) {
        List<String> names = fields.stream().map(Field::name).toList();
        Map<String, ColumnType> known = knownTypes();
        file.options().types().forEach((name, type) -> {
            if (!names.contains(name)) {
                throw noColumn(file, names, name, "--type");
            } else if (!known.getOrDefault(name, type).equals(type)) {
                throw unchangeable(kept != null ? kept : columnsOf(RowFormat.RAW));
            }
        });
        return bytes ? RowFormat.RAW : RowFormat.of(kept != null ? kept : newSchema(file, fields, names));
    }

    private Schema newSchema(InputFile file, List<Field> fields, List<String> names) {
        if (fields.isEmpty()) {
            throw file.problem("has no columns to make a table of");
        }
        Schema.Builder schema = Schema.builder();
        for (Field field : fields) {
            // Row numbers that were exported on purpose stay the key.
            boolean numbers = key.isEmpty() && field.name().equals(RowNumbers.COLUMN);
            schema.column(
                    field.name(),
                    file.options().types().getOrDefault(field.name(), numbers ? ColumnType.LONG : field.type()));
        }
        if (key.isEmpty()) {
            return (names.contains(RowNumbers.COLUMN) ? schema : schema.column(RowNumbers.COLUMN, ColumnType.LONG))
                    .key(RowNumbers.COLUMN)
                    .build();
        }
        String[] spelled = new String[key.size()];
        for (int i = 0; i < spelled.length; i++) {
            int place = find(names, key.get(i));
            if (place < 0) {
                throw noColumn(file, names, key.get(i), "--key");
            }
            spelled[i] = names.get(place);
        }
        return schema.key(spelled).build();
    }

    private static FormatException noColumn(InputFile file, List<String> names, String name, String option) {
        return file.problem(
                "has no column " + name + " for " + option + "; its columns are " + String.join(", ", names));
    }

    /** The highest row number among the rows that will stay, or 0. */
    long lastRowNumber() {
        if (db == null || replaces || !db.tables().contains(table)) {
            return 0;
        }
        return db.schema(table).filter(RowNumbers::areKeyOf).isPresent() ? RowNumbers.last(db.rows(table)) : 0;
    }
}
