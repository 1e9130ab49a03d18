package dev.basalt.fuzz;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.Basalt;
import dev.basalt.Harness;
import dev.basalt.core.io.ByteWriter;
import dev.basalt.core.io.FileKind;
import dev.basalt.core.row.Cells;
import dev.basalt.core.row.Decimals;
import dev.basalt.core.row.RowFormat;
import dev.basalt.core.row.Values;
import dev.basalt.core.testing.SimulatedDirectory;
import dev.basalt.model.ColumnType;
import dev.basalt.model.Schema;
import dev.basalt.model.SchemaException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** What the fuzzer has found, as files whose checksums are right and whose contents are not. */
class FindingsTest {
    @Test
    void verifyReportsASpareManifestThatCannotBeParsed() {
        SimulatedDirectory directory = new SimulatedDirectory();
        ValidFiles.store().forEach(directory::put);
        ByteBuffer manifest = ByteBuffer.wrap(directory.contents("MANIFEST")).order(ByteOrder.LITTLE_ENDIAN);
        int start = FileKind.HEADER_BYTES + 2 * Integer.BYTES;
        int halfLength = manifest.getInt(FileKind.HEADER_BYTES) / 2;
        manifest.putInt(FileKind.HEADER_BYTES, halfLength);
        manifest.putInt(
                start - Integer.BYTES,
                new ByteWriter().raw(manifest.array(), start, halfLength).checksum());
        directory.put("MANIFEST", manifest.array());

        List<String> problems = Harness.verify(directory).problems();
        assertEquals(1, problems.size(), problems::toString);
        assertTrue(
                problems.getFirst().contains("MANIFEST") && problems.getFirst().contains("malformed"));
    }

    @Test
    void inspectDoesNotReadPastAFileWhoseEntriesTheManifestOvercounts() {
        SimulatedDirectory directory = new SimulatedDirectory();
        ValidFiles.store().forEach(directory::put);
        ByteBuffer manifest = ByteBuffer.wrap(directory.contents("MANIFEST")).order(ByteOrder.LITTLE_ENDIAN);
        int trailer = manifest.limit() - 2 * Integer.BYTES;
        int footerBytes = manifest.getInt(trailer);
        // The footer ends with the count of the last table's last slice.
        assertEquals(8, manifest.get(trailer - 1));
        manifest.put(trailer - 1, (byte) 12);
        ByteWriter frame = new ByteWriter()
                .raw(FileKind.MANIFEST.header())
                .raw(manifest.array(), trailer - footerBytes, footerBytes + Integer.BYTES);
        directory.put(
                "MANIFEST",
                manifest.putInt(trailer + Integer.BYTES, frame.checksum()).array());

        assertFalse(Harness.verify(directory).isSound());
        try (Basalt db = Harness.open(directory, ValidFiles.settings(true))) {
            assertEquals(
                    List.of("Oslo-on-the-fjord", 7),
                    db.inspect("typed").ranges().getLast().lastKey());
        }
    }

    @Test
    void aRowThatDoesNotFitItsSchemaIsATypedError() {
        RowFormat format = RowFormat.of(ValidFiles.SCHEMA);
        Cells cells = format.current().newCells();
        byte[] key = format.current().key("Oslo", 1);
        for (byte[] value : new byte[][] {{}, {0}, {1}, {9, 0, 0}}) {
            assertThrows(SchemaException.class, () -> format.read(key, key.length, value, value.length, cells));
            assertThrows(SchemaException.class, () -> format.read(key, 2, value, value.length, cells));
        }
    }

    @Test
    void aRowThatItsNewestSchemaCannotHoldIsReportedAsStored() {
        Function<ColumnType, Schema> priced = type -> Schema.builder()
                .column("id", ColumnType.INT)
                .column("price", type)
                .key("id")
                .build();
        RowFormat written = RowFormat.of(priced.apply(ColumnType.decimal(2, 1)));
        Cells cells = written.current().newCells();
        cells.setNumber(1, 2);
        byte[] key = written.current().key(1);
        byte[] value = written.current().value(cells);
        RowFormat narrowed = written.evolve(priced.apply(ColumnType.decimal(2, 0)));
        SchemaException e =
                assertThrows(SchemaException.class, () -> narrowed.read(key, key.length, value, value.length, cells));
        assertTrue(e.getMessage().startsWith("a stored row"), e::toString);
    }

    @Test
    void aCellThatIsNoValueOfItsTypeIsATypedError() {
        assertThrows(SchemaException.class, () -> Values.fromLong(ColumnType.DATE, 1L << 50));
        byte[] valid = Decimals.encode(new BigDecimal("1.25"));
        byte[] tooFewPlaces = valid.clone();
        tooFewPlaces[valid.length - 1] = 1;
        byte[] notDigits = valid.clone();
        notDigits[3] = -1;
        for (byte[] bytes : List.of(new byte[0], Arrays.copyOf(valid, 3), tooFewPlaces, notDigits)) {
            assertThrows(SchemaException.class, () -> Values.fromBytes(ColumnType.DECIMAL, bytes, 0, bytes.length));
        }
    }
}
