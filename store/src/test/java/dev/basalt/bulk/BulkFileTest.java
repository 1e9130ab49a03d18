package dev.basalt.bulk;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.collect.Lists;
import dev.basalt.core.io.LocalDirectory;
import dev.basalt.core.row.Cells;
import dev.basalt.model.ClosedException;
import dev.basalt.model.Column;
import dev.basalt.model.ColumnType;
import dev.basalt.model.KeyRange;
import dev.basalt.model.LimitException;
import dev.basalt.model.Row;
import dev.basalt.model.Schema;
import dev.basalt.model.SchemaException;
import dev.basalt.model.StorageException;
import dev.basalt.scan.ColumnBatch;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BulkFileTest {
    private static final Schema SCHEMA = Schema.builder()
            .column("note", ColumnType.TEXT)
            .column("city", ColumnType.TEXT)
            .column("id", ColumnType.LONG)
            .column("price", ColumnType.DOUBLE)
            .key("city", "id")
            .build();

    @TempDir
    Path dir;

    private static List<Row> rows(int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> SCHEMA.row(
                        i % 3 == 0 ? null : "n".repeat(i % 4),
                        "city " + (1000 + i / 700),
                        i - 50L,
                        i % 5 == 0 ? null : i / 4.0))
                .toList();
    }

    private static ColumnBatch batch(List<Row> rows) {
        Schema schema = rows.getFirst().schema();
        ColumnBatch batch = new ColumnBatch(schema.columns());
        Cells cell = new Cells(1);
        for (int row = 0; row < rows.size(); row++) {
            for (int i = 0; i < batch.width(); i++) {
                Column column = schema.columns().get(i);
                cell.set(
                        0,
                        new Column(1, column.name(), column.type(), true),
                        rows.get(row).get(i));
                batch.column(i).set(row, cell, 0);
            }
        }
        batch.setSize(rows.size());
        return batch;
    }

    private List<String> files() {
        return new LocalDirectory(dir).list();
    }

    @ParameterizedTest
    @CsvSource({"a.sst,false", "a.stripes,false", "a.sst,true", "a.stripes,true"})
    void rowsAndBatchesComeBackByKeyAndInOrder(String name, boolean sorting) {
        List<Row> rows = rows(name.endsWith("sst") || sorting ? 5000 : 70_000);
        List<Row> given = new ArrayList<>(rows);
        if (sorting) {
            Collections.shuffle(given, new Random(1));
        }
        Path file = dir.resolve(name);
        try (BulkWriter writer = sorting ? BulkWriter.createSorting(file, SCHEMA) : BulkWriter.create(file, SCHEMA)) {
            for (List<Row> some : Lists.partition(given, 999)) {
                writer.add(some.getFirst());
                writer.add(batch(some.subList(1, some.size())));
            }
            assertEquals(rows.size(), writer.finish());
        }
        assertEquals(List.of(name), files());
        try (BulkReader reader = BulkReader.open(file)) {
            assertEquals(SCHEMA, reader.schema());
            assertEquals(rows.size(), reader.size());
            assertEquals(rows, reader.scan(KeyRange.all()).toList());
            assertEquals(
                    rows.subList(700, 1400),
                    reader.scan(KeyRange.prefix(reader.key("city 1001"))).toList());
            for (int i = 0; i < rows.size(); i += 64) {
                assertEquals(
                        rows.get(i),
                        reader.get(rows.get(i).get("city"), rows.get(i).get("id")));
            }
            assertNull(reader.get("city 1000", 5000));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"a.sst", "a.stripes"})
    void bytesAreALookupTable(String name) {
        try (BulkWriter writer = BulkWriter.create(dir.resolve(name))) {
            writer.add(new byte[0], new byte[] {1});
            writer.add(new byte[] {-1}, new byte[0]);
            writer.finish();
        }
        BulkReader reader = BulkReader.open(dir.resolve(name));
        assertArrayEquals(new byte[] {1}, reader.getBytes(new byte[0]));
        assertArrayEquals(new byte[0], reader.getBytes(new byte[] {-1}));
        assertNull(reader.getBytes(new byte[1]));
        reader.close();
        assertThrows(ClosedException.class, () -> reader.getBytes(new byte[0]));
    }

    @Test
    void whatIsRefusedAddsNothing() {
        List<Row> rows = rows(4);
        try (BulkWriter writer = BulkWriter.create(dir.resolve("a.stripes"), SCHEMA)) {
            writer.add(rows.get(1));
            assertThrows(IllegalArgumentException.class, () -> writer.add(rows.get(1)));
            assertThrows(IllegalArgumentException.class, () -> writer.add(batch(List.of(rows.get(3), rows.get(2)))));
            assertThrows(
                    SchemaException.class,
                    () -> writer.add(batch(List.of(rows.get(3).with("id", null)))));
            Row huge = rows.get(3).with("note", "x".repeat(5 << 20));
            assertThrows(LimitException.class, () -> writer.add(batch(List.of(rows.get(2), huge))));
            writer.add(rows.get(2));
            writer.finish();
        }
        try (BulkReader reader = BulkReader.open(dir.resolve("a.stripes"))) {
            assertEquals(rows.subList(1, 3), reader.scan(KeyRange.all()).toList());
        }
        assertThrows(StorageException.class, () -> BulkWriter.create(dir.resolve("a.stripes")));
        assertEquals(List.of("a.stripes"), files());
    }

    @Test
    void aFailedOrEmptyFileLeavesNothing() {
        try (BulkWriter writer = BulkWriter.createSorting(dir.resolve("a.sst"), SCHEMA)) {
            rows(3).forEach(writer::add);
            writer.add(rows(2).getLast());
            assertEquals(
                    "rows 2 and 4 have the same key",
                    assertThrows(IllegalArgumentException.class, writer::finish).getMessage());
        }
        assertEquals(0, BulkWriter.createSorting(dir.resolve("b.stripes")).finish());
        BulkWriter.create(dir.resolve("c.sst")).close();
        assertEquals(List.of(), files());
    }

    @Test
    void aKeyOfMinusZeroIsFoundAsZero() {
        Schema schema = Schema.builder().column("x", ColumnType.DOUBLE).key("x").build();
        try (BulkWriter writer = BulkWriter.create(dir.resolve("a.stripes"), schema)) {
            writer.add(batch(List.of(schema.row(-1.0), schema.row(-0.0))));
            writer.finish();
        }
        try (BulkReader reader = BulkReader.open(dir.resolve("a.stripes"))) {
            assertEquals(schema.row(0.0), reader.get(0.0));
        }
    }
}
