package dev.basalt.core.row;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.core.EntryCursor;
import dev.basalt.core.Keys;
import dev.basalt.core.RowReader;
import dev.basalt.core.io.ByteReader;
import dev.basalt.core.io.ByteWriter;
import dev.basalt.core.testing.Entries;
import dev.basalt.core.testing.Samples;
import dev.basalt.model.Column;
import dev.basalt.model.ColumnType;
import dev.basalt.model.KeyRange;
import dev.basalt.model.Schema;
import dev.basalt.model.SchemaException;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class RowCodecTest {
    private static final Column ID = new Column(1, "id", ColumnType.LONG, false);

    static List<ColumnType> types() {
        return Samples.TYPES;
    }

    private static Schema schemaOf(Column... others) {
        return new Schema(Stream.concat(Stream.of(ID), Stream.of(others)).toList(), List.of("id"));
    }

    private static RowCodec keyedBy(ColumnType first, ColumnType second) {
        return new RowCodec(
                Schema.builder()
                        .column("a", first)
                        .column("b", second)
                        .key("a", "b")
                        .build(),
                1);
    }

    /** Writes a row under one format and reads it under another that has been through a manifest. */
    private static Object[] readBack(RowFormat writer, RowFormat reader, Object... values) {
        Cells cells = writer.current().newCells();
        for (int i = 0; i < values.length; i++) {
            cells.set(i, writer.schema().columns().get(i), values[i]);
        }
        ByteWriter key = new ByteWriter();
        writer.current().writeKey(cells, key);
        EntryCursor entry =
                new Entries().put(key.toArray(), writer.current().value(cells)).cursor(KeyRange.all(), false);
        assertTrue(entry.next());
        ByteWriter manifest = new ByteWriter();
        reader.describe(manifest);
        RowFormat parsed = RowFormat.parse(new ByteReader(manifest.toArray()));
        assertEquals(reader.schema(), parsed.schema());
        Cells read = new RowReader(parsed).read(entry);
        return IntStream.range(0, read.count())
                .mapToObj(i -> read.get(i, parsed.schema().columns().get(i).type()))
                .toArray();
    }

    @Test
    void rowsOfEveryTypeComeBackWithTheirNulls() {
        Schema.Builder builder = Schema.builder();
        Samples.TYPES.forEach(type -> builder.column(type.toString(), type));
        RowFormat format = RowFormat.of(builder.key("text", "int").build());
        Random random = new Random(1);
        for (int i = 0; i < 500; i++) {
            Object[] row = format.schema().columns().stream()
                    .map(column -> {
                        List<?> values = Samples.of(column.type());
                        return column.nullable() && random.nextInt(4) == 0
                                ? null
                                : values.get(random.nextInt(values.size()));
                    })
                    .toArray();
            assertArrayEquals(row, readBack(format, format, row));
        }
    }

    @ParameterizedTest
    @MethodSource("types")
    void keysSortAsTheirValuesAndEqualValuesAreOneKey(ColumnType type) {
        RowCodec codec = keyedBy(type, ColumnType.LONG);
        for (Object a : Samples.of(type)) {
            for (Object b : Samples.of(type)) {
                int order = Samples.compare(a, b);
                assertEquals(order, Integer.signum(Keys.compare(codec.key(a), codec.key(b))), a + " and " + b);
                assertEquals(
                        order == 0 ? 1 : order,
                        Integer.signum(Keys.compare(codec.key(a, Long.MAX_VALUE), codec.key(b, Long.MIN_VALUE))));
                assertEquals(order == 0, KeyRange.prefix(codec.key(a)).contains(codec.key(b, 0)));
            }
        }
    }

    @ParameterizedTest
    @MethodSource("types")
    void aKeyThatWasReadCanBeWrittenAgain(ColumnType type) {
        RowCodec codec = keyedBy(ColumnType.TEXT, type);
        Cells cells = codec.newCells();
        for (Object value : Samples.of(type)) {
            byte[] key = codec.wholeKey("a\0", value);
            assertTrue(codec.readKey(key, key.length, cells));
            assertEquals(0, Samples.compare(value, cells.get(1, type)));
            assertArrayEquals(key, codec.wholeKey(cells.get(0, ColumnType.TEXT), cells.get(1, type)));
        }
    }

    @Test
    void bytesCountAsAKeyOnlyIfTheyAreItsOneSpelling() {
        RowCodec codec = keyedBy(ColumnType.BYTES, ColumnType.LONG);
        List<byte[]> keys = Samples.of(ColumnType.BYTES).stream()
                .flatMap(a -> Samples.of(ColumnType.LONG).stream().map(b -> codec.key(a, b)))
                .toList();
        Random random = new Random(1);
        Cells cells = codec.newCells();
        int accepted = 0;
        for (int i = 0; i < 20_000; i++) {
            byte[] key = Entries.keyNear(keys, random);
            if (codec.readKey(key, key.length, cells)) {
                assertArrayEquals(key, codec.key(cells.get(0, ColumnType.BYTES), cells.number(1)));
                accepted++;
            }
        }
        assertTrue(accepted > 5000 && accepted < 15_000);
    }

    @Test
    void anOpenKeyBeginsTheKeysWhoseTextBeginsSo() {
        RowCodec codec = keyedBy(ColumnType.TEXT, ColumnType.INT);
        for (Object prefix : Samples.of(ColumnType.TEXT)) {
            for (Object text : Samples.of(ColumnType.TEXT)) {
                assertEquals(
                        ((String) text).startsWith((String) prefix),
                        KeyRange.prefix(codec.openKey(prefix)).contains(codec.key(text, 1)));
            }
        }
    }

    @Test
    void aKeyNeedsTheRightNumberOfValuesAndNoNull() {
        RowCodec codec = keyedBy(ColumnType.TEXT, ColumnType.INT);
        assertThrows(SchemaException.class, () -> codec.wholeKey("a"));
        assertThrows(SchemaException.class, () -> codec.key("a", 1, 2));
        assertThrows(SchemaException.class, () -> codec.key("a", null));
    }

    @Test
    void aByteTablesKeysAndValuesAreStoredAsTheyStand() {
        for (Object bytes : Samples.of(ColumnType.BYTES)) {
            assertArrayEquals(new Object[] {bytes, bytes}, readBack(RowFormat.RAW, RowFormat.RAW, bytes, bytes));
            assertArrayEquals((byte[]) bytes, RowCodec.RAW.wholeKey(bytes));
            assertArrayEquals((byte[]) bytes, RowCodec.RAW.openKey(bytes));
        }
    }

    @ParameterizedTest
    @MethodSource("types")
    void oldRowsReadAsIfWrittenToTheWidenedColumn(ColumnType type) {
        RowFormat narrow = RowFormat.of(schemaOf(new Column(2, "v", type, true)));
        for (ColumnType wider : Samples.TYPES.stream().filter(type::widensTo).toList()) {
            RowFormat wide = narrow.evolve(schemaOf(new Column(2, "v", wider, true)));
            assertNull(readBack(narrow, wide, 1L, null)[1]);
            for (Object value : Samples.of(type)) {
                Object[] read = readBack(narrow, wide, 1L, value);
                assertEquals(0, Samples.compare(read[1], value));
                assertArrayEquals(readBack(wide, wide, 1L, value), read, type + " to " + wider);
            }
        }
    }

    @Test
    void aRenamedColumnKeepsItsValuesAndOneAddedAgainDoesNot() {
        RowFormat first = RowFormat.of(
                schemaOf(new Column(2, "city", ColumnType.TEXT, true), new Column(3, "note", ColumnType.TEXT, true)));
        Column town = new Column(2, "town", ColumnType.TEXT, true);
        RowFormat dropped = first.evolve(schemaOf(town));
        RowFormat added =
                dropped.evolve(schemaOf(new Column(dropped.nextColumnId(), "note", ColumnType.TEXT, true), town));
        assertArrayEquals(new Object[] {1L, null, "Oslo"}, readBack(first, added, 1L, "Oslo", "old"));
    }

    @Test
    void aSchemaThatCannotWorkIsRefused() {
        assertThrows(SchemaException.class, () -> schemaOf(new Column(2, "id", ColumnType.INT, true)));
        assertThrows(SchemaException.class, () -> schemaOf(new Column(1, "other", ColumnType.INT, true)));
        for (List<String> key : List.of(List.<String>of(), List.of("absent"), List.of("id", "id"))) {
            assertThrows(SchemaException.class, () -> new Schema(List.of(ID), key));
        }
        assertThrows(SchemaException.class, () -> ColumnType.decimal(39, 0));
        assertThrows(SchemaException.class, () -> ColumnType.decimal(2, 3));
    }
}
