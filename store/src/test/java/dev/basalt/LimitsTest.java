package dev.basalt;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import dev.basalt.model.ColumnType;
import dev.basalt.model.KeyRange;
import dev.basalt.model.LimitException;
import dev.basalt.model.Limits;
import dev.basalt.model.Row;
import dev.basalt.model.Schema;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class LimitsTest extends StoreTest {
    @ParameterizedTest
    @EnumSource
    void aKeyAtTheLimitWorksAndOnePastItIsRefused(Place place) {
        byte[] longest = new byte[Limits.KEY_BYTES];
        db.table("t").put(longest, bytes("v"));
        moveTo(place);
        Table table = db.table("t");
        byte[] tooLong = new byte[Limits.KEY_BYTES + 1];
        assertRefused(LimitException.class, "65,536", () -> table.put(tooLong, bytes("v")));
        assertRefused(LimitException.class, "65,536", () -> table.delete(tooLong));
        assertRefused(LimitException.class, "65,536", () -> table.delete(KeyRange.from(tooLong)));
        assertEquals("v", text(table.get(longest)));
        table.delete(KeyRange.closed(longest, longest));
        assertNull(table.get(longest));
    }

    @Test
    void aValuePastTheLimitIsRefusedAndTheOldOneStays() {
        byte[] huge = new byte[Limits.VALUE_BYTES + 1];
        Table table = db.table("t");
        table.put(bytes("k"), bytes("old"));
        assertRefused(LimitException.class, "bytes in a value", () -> table.put(bytes("k"), huge));
        assertRefused(LimitException.class, "bytes in a value", () -> table.update(bytes("k"), _ -> huge));
        assertRefused(LimitException.class, "bytes in a value", () -> new Batch().put(table, bytes("k"), huge));
        Schema schema = Schema.builder()
                .column("id", ColumnType.INT)
                .column("blob", ColumnType.BYTES)
                .key("id")
                .build();
        assertRefused(
                LimitException.class,
                "bytes in a row",
                () -> db.table("rows", schema).put(schema.row(1, huge)));
        assertEquals("old", text(table.get(bytes("k"))));
    }

    @Test
    void aBatchRefusesTheWriteThatWouldPassTheLimitAndKeepsTheRest() {
        Table table = db.table("t");
        // A range is not copied, so this counts to a gibibyte without holding one.
        KeyRange wide = KeyRange.prefix(new byte[Limits.KEY_BYTES]);
        int fitting = Limits.BATCH_BYTES / (2 * Limits.KEY_BYTES + Limits.BATCH_BYTES_PER_WRITE);
        Batch batch = new Batch();
        for (int i = 0; i < fitting; i++) {
            batch.delete(table, wide);
        }
        assertRefused(LimitException.class, "bytes in a batch", () -> batch.delete(table, wide));
        assertEquals(fitting, batch.size());
    }

    @Test
    void theWidestTableCoolsAndTakesNoMoreColumns() {
        Schema.Builder builder = Schema.builder().key("c0");
        IntStream.range(0, Limits.COLUMNS).forEach(i -> builder.column("c" + i, ColumnType.INT));
        Row row = builder.build().row(IntStream.range(0, Limits.COLUMNS).boxed().toArray());
        db.table("wide", row.schema()).put(row);
        db.cool();
        assertRefused(LimitException.class, "4,096", () -> db.addColumn("wide", "more", ColumnType.INT));
        assertEquals(row, db.rows("wide").get(0));
    }

    @Test
    void jsonPastTheDepthLimitIsRefused() {
        Schema schema = Schema.builder()
                .column("id", ColumnType.INT)
                .column("doc", ColumnType.JSON)
                .key("id")
                .build();
        RecordTable<Row> table = db.table("docs", schema);
        String deepest = "[".repeat(Limits.JSON_DEPTH) + "]".repeat(Limits.JSON_DEPTH);
        table.put(schema.row(1, deepest));
        assertRefused(LimitException.class, "256", () -> table.put(schema.row(1, "[" + deepest + "]")));
        assertEquals(deepest, table.get(1).get("doc"));
    }

    @Test
    void optionsOutOfRangeAreRefused() {
        assertRefused(
                IllegalArgumentException.class,
                "64 KiB",
                () -> Options.defaults().withMemoryBudget(256));
        assertRefused(
                IllegalArgumentException.class,
                "coldAfter",
                () -> Options.defaults().withColdAfter(Duration.ZERO));
        assertRefused(
                IllegalArgumentException.class,
                "threads",
                () -> Options.defaults().withBackgroundThreads(0));
    }
}
