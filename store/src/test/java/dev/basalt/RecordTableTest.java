package dev.basalt;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.model.ColumnType;
import dev.basalt.model.Filter;
import dev.basalt.model.KeyRange;
import dev.basalt.model.Row;
import dev.basalt.model.Schema;
import dev.basalt.model.SchemaException;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RecordTableTest extends StoreTest {
    enum Status {
        OPEN,
        DONE {}
    }

    record Order(@Key long id, String city, BigDecimal total, Instant placed) {}

    record Everything(
            @Key UUID id,
            boolean flag,
            byte tiny,
            short small,
            char letter,
            int number,
            Long boxed,
            float single,
            double wide,
            BigInteger big,
            BigDecimal anyScale,
            @Decimal(precision = 9, scale = 2) BigDecimal price,
            String text,
            Status status,
            LocalDate day,
            LocalDateTime local,
            Instant instant) {}

    record Flight(@Key String carrier, @Key int number, String to) {}

    record Tagged(@Key int id, List<String> tags) {}

    @ParameterizedTest
    @EnumSource
    void anOrdinaryRecordComesBackEqual(Place place) {
        Everything full = new Everything(
                new UUID(1, 2),
                true,
                (byte) -3,
                (short) 300,
                'é',
                Integer.MIN_VALUE,
                Long.MAX_VALUE,
                0.1f,
                -0.0,
                BigInteger.TEN.pow(37),
                new BigDecimal("12.500"),
                new BigDecimal("-0.50"),
                "Tromsø \0 𝄞",
                Status.DONE,
                LocalDate.of(1969, 12, 31),
                LocalDateTime.of(2024, 3, 31, 2, 30, 0, 1),
                Instant.ofEpochSecond(-1, 123_456_789));
        Everything sparse = new Everything(
                new UUID(3, 4),
                false,
                (byte) 0,
                (short) 0,
                'x',
                0,
                null,
                Float.NaN,
                Double.NEGATIVE_INFINITY,
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                null);
        RecordTable<Everything> written = db.table("all", Everything.class);
        db.write(new Batch().put(written, sparse).put(written, full));
        moveTo(place);
        RecordTable<Everything> table = db.table("all", Everything.class);
        assertEquals(full, table.get(full.id()));
        assertEquals(List.of(full, sparse), rows(table.scan(KeyRange.all())));
        assertEquals(List.of("DONE"), column(table, "status", Filter.equal("status", Status.DONE)));
        assertEquals(List.of("12.500"), column(table, "anyScale", Filter.equal("anyScale", 12.5)));
    }

    @ParameterizedTest
    @EnumSource
    void compositeKeysSortByColumnAndScanByPrefix(Place place) {
        List<Flight> sorted = List.of(
                new Flight("U", 7, "a"),
                new Flight("UA", -1, "b"),
                new Flight("UA", 9, "c"),
                new Flight("UA", 300, "d"),
                new Flight("WN", 1, "e"));
        sorted.reversed().forEach(db.table("flights", Flight.class)::put);
        moveTo(place);
        RecordTable<Flight> table = db.table("flights", Flight.class);
        assertEquals(sorted.subList(0, 1), rows(table.scan(KeyRange.prefix(table.key("U")))));
        assertEquals(sorted.subList(0, 4).reversed(), rows(table.scanReverse(table.startingWith("U"))));
        assertEquals(
                sorted.subList(2, 3), rows(table.scan(KeyRange.between(table.key("UA", 0), table.key("UA", 300)))));
        assertEquals(Arrays.asList(sorted.get(4), null), table.getAll(List.of(List.of("WN", 1), List.of("WN", 2))));
        assertRefused(SchemaException.class, "[carrier, number]", () -> table.get("UA"));
        assertRefused(SchemaException.class, "[carrier, number]", () -> table.delete("UA"));
        table.delete("U", 7);
        table.delete(KeyRange.prefix(table.key("UA")));
        assertEquals(sorted.subList(4, 5), rows(table.scan(KeyRange.all())));
    }

    @Test
    void aValueThatAColumnCannotHoldExactlyIsRefused() {
        Schema schema = Schema.builder()
                .column("id", ColumnType.INT)
                .column("price", ColumnType.decimal(5, 2))
                .required("at", ColumnType.INSTANT)
                .key("id")
                .build();
        RecordTable<Row> table = db.table("t", schema);
        Row row = schema.row(1, new BigDecimal("1.25"), Instant.EPOCH);
        table.put(row);
        assertRefused(SchemaException.class, "price", () -> table.put(row.with("price", new BigDecimal("1.255"))));
        assertRefused(SchemaException.class, "at", () -> table.put(row.with("at", Instant.EPOCH.plusNanos(1))));
        assertRefused(SchemaException.class, "cannot be null", () -> table.put(row.with("at", null)));
        assertRefused(SchemaException.class, "not a String", () -> table.get("1"));
        assertEquals(row, table.get(1L));
    }

    @Test
    void otherFieldsGoInJsonColumnsThroughTheCallersCodec() {
        assertRefused(SchemaException.class, "Tagged.tags", () -> db.table("tagged", Tagged.class));
        assertEquals(List.of(), db.tables());
        JsonCodec codec = new JsonCodec() {
            @Override
            public String toJson(Object value) {
                return ((List<?>) value)
                        .stream().map(tag -> "\"" + tag + "\"").toList().toString();
            }

            @Override
            public Object fromJson(String json, Type type) {
                assertEquals("java.util.List<java.lang.String>", type.getTypeName());
                return Pattern.compile("\\w+")
                        .matcher(json)
                        .results()
                        .map(match -> match.group())
                        .toList();
            }
        };
        RecordTable<Tagged> table = db.table("tagged", Tagged.class, codec);
        Tagged tagged = new Tagged(1, List.of("a", "b"));
        table.put(tagged);
        assertEquals("[\"a\", \"b\"]", db.rows("tagged").get(1).get("tags"));
        try (Snapshot snapshot = db.snapshot()) {
            assertEquals(tagged, snapshot.table(table).get(1));
        }
    }

    @Test
    void rowsAreComparedAndUpdatedWhole() {
        RecordTable<Flight> table = db.table("flights", Flight.class);
        Flight first = new Flight("UA", 1, "SFO");
        Flight second = new Flight("UA", 1, "BOS");
        assertTrue(table.compareAndSet(null, first));
        assertFalse(table.compareAndSet(null, second));
        assertFalse(table.compareAndSet(second, null));
        assertTrue(table.compareAndSet(first, second));
        assertEquals(new Flight("UA", 1, "BOS!"), table.update(f -> new Flight("UA", 1, f.to() + "!"), "UA", 1));
        assertRefused(SchemaException.class, "key", () -> table.update(_ -> new Flight("UA", 2, "x"), "UA", 1));
        assertEquals(List.of(new Flight("UA", 1, "BOS!")), rows(table.scan(KeyRange.all())));
    }

    @Test
    void byteAndTypedTablesAreNotMistakenForEachOther() {
        db.table("bytes");
        db.table("orders", Order.class);
        assertRefused(SchemaException.class, "holds bytes", () -> db.table("bytes", Order.class));
        assertRefused(SchemaException.class, "holds bytes", () -> db.rows("bytes"));
        assertRefused(SchemaException.class, "is typed", () -> db.table("orders"));
        assertEquals(Optional.empty(), db.schema("bytes"));
    }
}
