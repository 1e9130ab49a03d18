package dev.basalt;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.model.ColumnType;
import dev.basalt.model.Filter;
import dev.basalt.model.KeyRange;
import dev.basalt.model.Row;
import dev.basalt.model.Schema;
import dev.basalt.model.SchemaException;
import dev.basalt.report.TableReport;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SchemaChangeTest extends StoreTest {
    record First(@Key int id, int count, String note) {}

    record Grown(@Key int id, String city, int count, String note) {}

    record NewPrimitive(@Key int id, int count, String note, String fine, long weight) {}

    record Retyped(@Key int id, String count, String note, String fine) {}

    record Shrunk(@Key int id, int count) {}

    record Rekeyed(int id, @Key int count, String note) {}

    private List<String> files() {
        return db.inspect("t").ranges().stream().map(TableReport.Range::file).toList();
    }

    private void fill(Place place) {
        db.table("t", First.class).put(new First(1, 10, "old"));
        moveTo(place);
    }

    @ParameterizedTest
    @EnumSource
    void aRecordThatGainedANullableFieldOpensItsOldTable(Place place) {
        fill(place);
        try (Snapshot before = db.snapshot()) {
            RecordTable<Grown> table = db.table("t", Grown.class);
            table.put(new Grown(2, "Oslo", 20, null));
            assertEquals(
                    List.of(new Grown(1, null, 10, "old"), new Grown(2, "Oslo", 20, null)),
                    rows(table.scan(KeyRange.all())));
            assertEquals(List.of("1"), column(table, "id", Filter.isNull("city")));
            assertTrue(table.compareAndSet(new Grown(1, null, 10, "old"), null));
            assertEquals(new First(1, 10, "old"), before.table("t", First.class).get(1));
            assertEquals(new Grown(1, null, 10, "old"), before.table(table).get(1));
        }
    }

    @Test
    void anIncompatibleRecordIsNamedByFieldAndChangesNothing() {
        fill(Place.MEMTABLE);
        Optional<Schema> before = db.schema("t");
        assertRefused(SchemaException.class, "weight", () -> db.table("t", NewPrimitive.class));
        assertRefused(SchemaException.class, "field count as text", () -> db.table("t", Retyped.class));
        assertRefused(SchemaException.class, "no field note", () -> db.table("t", Shrunk.class));
        assertRefused(SchemaException.class, "key [count]", () -> db.table("t", Rekeyed.class));
        assertEquals(before, db.schema("t"));
    }

    @ParameterizedTest
    @EnumSource
    void columnsChangeWithoutARewrite(Place place) {
        fill(place);
        db.awaitIdle();
        List<String> files = files();
        db.renameColumn("t", "id", "number");
        db.widenColumn("t", "number", ColumnType.LONG);
        db.widenColumn("t", "count", ColumnType.decimal(20, 2));
        db.dropColumn("t", "note");
        db.addColumn("t", "note", ColumnType.TEXT);
        assertEquals(files, files());

        for (Place next : Place.values()) {
            moveTo(next);
            RecordTable<Row> table = db.rows("t");
            assertEquals("{number=1, count=10.00, note=null}", table.get(1).toString());
            assertEquals(
                    List.of("10.00"),
                    column(table, "count", Filter.greater("count", 9.5).and(Filter.isNull("note"))));
        }
    }

    @Test
    void changesThatCouldLoseValuesAreRefused() {
        fill(Place.MEMTABLE);
        Optional<Schema> before = db.schema("t");
        assertRefused(SchemaException.class, "part of the key", () -> db.dropColumn("t", "id"));
        assertRefused(SchemaException.class, "cannot hold all", () -> db.widenColumn("t", "count", ColumnType.FLOAT));
        assertRefused(SchemaException.class, "every key", () -> db.widenColumn("t", "id", ColumnType.DOUBLE));
        assertRefused(SchemaException.class, "two columns", () -> db.renameColumn("t", "note", "count"));
        assertRefused(SchemaException.class, "two columns", () -> db.addColumn("t", "note", ColumnType.INT));
        assertRefused(SchemaException.class, "id, count, note", () -> db.dropColumn("t", "nose"));
        assertEquals(before, db.schema("t"));
    }

    @Test
    void aHandleWhoseRecordLacksANewColumnCannotEraseIt() {
        RecordTable<First> old = db.table("t", First.class);
        db.table("t", Grown.class).put(new Grown(1, "Oslo", 10, null));
        assertRefused(SchemaException.class, "city", () -> old.put(new First(1, 11, null)));
        assertEquals("Oslo", db.rows("t").get(1).get("city"));
    }

    @Test
    void aColumnDroppedAndAddedAgainStartsEmpty() {
        fill(Place.STRIPES);
        db.dropColumn("t", "note");
        db.addColumn("t", "note", ColumnType.TEXT);
        assertEquals(new First(1, 10, null), db.table("t", First.class).get(1));
    }
}
