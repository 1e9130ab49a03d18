package dev.basalt.fuzz;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.Basalt;
import dev.basalt.Cursor;
import dev.basalt.Harness;
import dev.basalt.RecordCursor;
import dev.basalt.Table;
import dev.basalt.columnar.StripeFile;
import dev.basalt.core.Cache;
import dev.basalt.core.EntryCursor;
import dev.basalt.core.Lookup;
import dev.basalt.core.SortedFile;
import dev.basalt.core.filter.FilterBinder;
import dev.basalt.core.filter.Predicate;
import dev.basalt.core.filter.ScanCounters;
import dev.basalt.core.filter.ScanNames;
import dev.basalt.core.filter.ScanRequest;
import dev.basalt.core.io.Directory;
import dev.basalt.core.io.FileKind;
import dev.basalt.core.io.MappedFile;
import dev.basalt.core.testing.SimulatedDirectory;
import dev.basalt.core.testing.VariedTable;
import dev.basalt.model.Column;
import dev.basalt.model.CorruptionException;
import dev.basalt.model.Filter;
import dev.basalt.model.KeyRange;
import dev.basalt.model.Row;
import dev.basalt.model.Schema;
import dev.basalt.model.SchemaException;
import dev.basalt.model.StorageException;
import dev.basalt.model.UnsupportedFormatException;
import dev.basalt.scan.BatchCursor;
import dev.basalt.scan.ColumnBatch;
import dev.basalt.scan.ColumnScan;
import dev.basalt.scan.ColumnSource;
import dev.basalt.scan.ColumnVector;
import dev.basalt.sstable.SSTable;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Every way to read a damaged file or store. Each may succeed or report damage; anything else escapes, as a finding. */
final class Readings {
    private static final List<String> FIELDS = Stream.of(
                    "$.n as long",
                    "$.at[0] as double",
                    "$.at[1] as text",
                    "$.text as text",
                    "$.at as kind",
                    "$.rare as json")
            .map(field -> field + " in document")
            .toList();

    private Readings() {}

    static void ofFile(FileKind kind, byte[] bytes, byte[] key) {
        SimulatedDirectory directory = new SimulatedDirectory();
        directory.put("file", bytes);
        unlessDamaged(() -> {
            try (MappedFile mapped = MappedFile.open(directory, "file", kind)) {
                Cache cache = new Cache(1 << 20);
                SortedFile file =
                        kind == FileKind.STRIPES ? StripeFile.open(mapped, cache) : SSTable.open(mapped, cache);
                byKey(file, key);
                if (file instanceof StripeFile stripes) {
                    byColumn(stripes);
                } else {
                    unlessDamaged(() -> walk(((SSTable) file).checkedCursor(KeyRange.all())));
                }
                unlessDamaged(file::verify);
            }
        });
    }

    private static void byKey(SortedFile file, byte[] key) {
        unlessDamaged(() -> file.find(new Lookup(key)));
        unlessDamaged(() -> file.positionOf(key));
        unlessDamaged(file::partBoundaries);
        unlessDamaged(() -> walk(file.cursor(KeyRange.from(key), false)));
        unlessDamaged(() -> walk(file.cursor(KeyRange.before(key), true)));
        unlessDamaged(() -> {
            EntryCursor cursor = file.cursor(KeyRange.all(), false);
            if (cursor.next() && cursor.skipTo(key) && file.entryCount() > 0) {
                file.find(new Lookup(file.keyAt(file.entryCount() - 1)));
            }
        });
    }

    private static void walk(EntryCursor cursor) {
        while (cursor.next()) {
            if (!cursor.isTombstone()) {
                assertEquals(cursor.valueLength(), cursor.copyValue().length);
            }
        }
    }

    private static void byColumn(StripeFile file) {
        Schema schema = file.codec().schema();
        unlessDamaged(file::columnUsage);
        for (Filter filter : filtersFor(schema)) {
            ScanRequest request =
                    new ScanRequest(schema.columns(), FilterBinder.bind(filter, schema), 10, new ScanCounters());
            unlessDamaged(() -> drain(file.scan(request, 0, file.stripeStart(1), null)));
        }
        if (schema.equals(VariedTable.SCHEMA) || schema.equals(ValidFiles.DOCUMENTS)) {
            byField(file, new ScanNames(schema));
        }
    }

    private static void byField(StripeFile file, ScanNames names) {
        for (String name : FIELDS) {
            Predicate filter = FilterBinder.bind(Filter.isNotNull(name), names);
            ScanRequest request =
                    new ScanRequest(List.of(names.column(name)), filter, 10, new ScanCounters()).naming(names);
            unlessDamaged(() -> drain(file.scan(request, 0, file.stripeStart(1), null)));
        }
    }

    private static List<Filter> filtersFor(Schema schema) {
        return schema.equals(ValidFiles.SCHEMA) || schema.equals(VariedTable.SCHEMA)
                ? List.of(Filter.all(), ValidFiles.FILTER)
                : List.of(Filter.all());
    }

    private static void drain(BatchCursor batches) {
        for (ColumnBatch batch = batches.next(); batch != null; batch = batches.next()) {
            for (int column = 0; column < batch.width(); column++) {
                ColumnVector vector = batch.column(column);
                for (int row = 0; row < batch.size(); row++) {
                    assertEquals(vector.isNull(row), vector.get(row) == null);
                }
            }
        }
    }

    /** Verifies, reads, recovers and compacts a store in which one file has been replaced. */
    static void ofStore(Map<String, byte[]> files, String name, byte[] bytes) {
        SimulatedDirectory directory = new SimulatedDirectory();
        files.forEach(directory::put);
        directory.put(name, bytes);
        unlessDamaged(() -> Harness.verify(directory));
        for (boolean readOnly : new boolean[] {true, false}) {
            unlessDamaged(() -> {
                try (Basalt db = open(directory, readOnly)) {
                    if (db != null) {
                        db.tables().forEach(table -> ofTable(db, table));
                        if (!readOnly) {
                            db.cool();
                        }
                    }
                }
            });
        }
        assertEquals(0, directory.openCount(), "files left open");
    }

    /** Null if the manifest lists a file that is not there. */
    private static Basalt open(Directory directory, boolean readOnly) {
        try {
            return Harness.open(directory, ValidFiles.settings(readOnly));
        } catch (StorageException e) {
            assertTrue(e.getMessage().startsWith("cannot OPEN"), e::toString);
            return null;
        }
    }

    private static void ofTable(Basalt db, String name) {
        ColumnSource table = db.schema(name).isPresent() ? db.rows(name) : db.table(name);
        unlessDamaged(() -> db.inspect(name));
        unlessDamaged(() -> {
            if (table instanceof Table raw) {
                try (Cursor cursor = raw.scanReverse(KeyRange.all())) {
                    while (cursor.next()) {
                        cursor.expiresAt();
                        raw.get(cursor.key());
                    }
                }
            } else {
                try (RecordCursor<Row> cursor = db.rows(name).scan(KeyRange.all())) {
                    while (cursor.next()) {
                        assertNotNull(cursor.value());
                    }
                }
            }
        });
        List<String> columns =
                table.schema().columns().stream().map(Column::name).toList();
        unlessDamaged(() -> {
            try (ColumnScan scan = table.scanColumns(columns, Filter.all(), KeyRange.all())) {
                drain(scan.batches());
            }
        });
    }

    private static void unlessDamaged(Runnable reading) {
        try {
            reading.run();
        } catch (CorruptionException e) {
            assertNotNull(e.file());
        } catch (UnsupportedFormatException e) {
            assertTrue(e.getMessage().contains("version"));
        } catch (SchemaException e) {
            // Rows and cells are decoded once they have left their file, so this error cannot name it.
            assertTrue(e.getMessage().startsWith("a stored "), e::toString);
        }
    }
}
