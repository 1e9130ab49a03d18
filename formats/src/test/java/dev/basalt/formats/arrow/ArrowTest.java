package dev.basalt.formats.arrow;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.formats.binary.Damage;
import dev.basalt.formats.binary.Plain;
import dev.basalt.formats.binary.Sample;
import dev.basalt.formats.model.ReadOptions;
import dev.basalt.formats.spi.Field;
import dev.basalt.formats.spi.InputFile;
import dev.basalt.model.ColumnType;
import dev.basalt.model.FormatException;
import dev.basalt.scan.ColumnBatch;
import dev.basalt.scan.QueryBatches;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.DateMilliVector;
import org.apache.arrow.vector.Decimal256Vector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.TimeStampMicroTZVector;
import org.apache.arrow.vector.TimeStampMilliTZVector;
import org.apache.arrow.vector.TimeStampNanoTZVector;
import org.apache.arrow.vector.TimeStampSecVector;
import org.apache.arrow.vector.TinyIntVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.ArrowFileReader;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.util.ValueVectorUtility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Arrow in both directions, with the integration files' twins and Arrow's own vectors as the witnesses. */
class ArrowTest {
    private final BufferAllocator allocator = new RootAllocator();

    @TempDir
    Path directory;

    /** This fails if memory has leaked. */
    @AfterEach
    void closeAllocator() {
        allocator.close();
    }

    private static Sample read(Path path) {
        return Sample.read(ArrowInput::open, path);
    }

    private static void assertRefused(Path path, String words) {
        String message = assertThrows(FormatException.class, () -> read(path)).getMessage();
        assertTrue(message.contains(words), message);
    }

    @TestFactory
    Stream<DynamicTest> publicFiles() throws IOException {
        return Sample.rowCounts("arrow").entrySet().stream()
                .map(file -> DynamicTest.dynamicTest(file.getKey().toString(), () -> {
                    String name = com.google.common.io.MoreFiles.getNameWithoutExtension(file.getKey());
                    if (name.equals("generated_decimal256")) {
                        assertRefused(
                                file.getKey(),
                                "row 1, column f3: the decimal(40,5) value 40164471627130524196117260957832421.12744 cannot be held");
                        return;
                    }
                    Sample read = read(file.getKey());
                    assertEquals(file.getValue(), read.rows().size());
                    Plain.assertSameRows(
                            new Twin(file.getKey().resolveSibling(name + ".json.gz")).rows(), read.plain());
                }));
    }

    @Test
    void publicFilesMeetDamagePlainly() throws IOException {
        for (Path path : Sample.rowCounts("arrow").keySet()) {
            if (path.toString().matches(".*(compression|nested|union|run_end|map|binary_view).*stream")) {
                Damage.assertMetPlainly(
                        ArrowInput::open, path, directory.resolve("damaged"), Integer.getInteger("rounds", 20));
            }
        }
    }

    private static void assertHolds(Sample sample, ArrowReader reader) throws IOException {
        try (reader) {
            VectorSchemaRoot root = reader.getVectorSchemaRoot();
            assertEquals(
                    sample.fields().stream().map(Field::name).toList(),
                    root.getFieldVectors().stream().map(FieldVector::getName).toList());
            List<Object> rows = new ArrayList<>();
            while (reader.loadNextBatch()) {
                ValueVectorUtility.validate(root);
                // The full check refuses a decimal that uses all of its digits.
                root.getFieldVectors().stream()
                        .filter(vector -> !(vector instanceof DecimalVector))
                        .forEach(ValueVectorUtility::validateFull);
                for (int row = 0; row < root.getRowCount(); row++) {
                    int index = row;
                    rows.add(IntStream.range(0, sample.fields().size())
                            .mapToObj(i -> value(
                                    root.getVector(i),
                                    index,
                                    sample.fields().get(i).type()))
                            .toList());
                }
            }
            assertFalse(reader.loadNextBatch());
            Plain.assertSameRows(sample.rows().stream().map(Plain::of).toList(), rows);
        }
    }

    private static Object value(FieldVector vector, int row, ColumnType type) {
        return vector.isNull(row)
                ? null
                : Plain.of(
                        switch (vector) {
                            case DateDayVector days -> LocalDate.ofEpochDay(days.get(row));
                            case TimeStampMicroTZVector micros ->
                                Instant.EPOCH.plus(micros.get(row), java.time.temporal.ChronoUnit.MICROS);
                            case TimeStampNanoTZVector nanos -> Instant.EPOCH.plusNanos(nanos.get(row));
                            default ->
                                type.equals(ColumnType.DECIMAL)
                                        ? new BigDecimal(vector.getObject(row).toString())
                                        : vector.getObject(row);
                        });
    }

    @Test
    void arrowReadsEveryTypeThatWeWrite() throws IOException {
        Sample sample = Sample.everyType(1100);
        assertHolds(
                sample,
                new ArrowStreamReader(
                        Files.newInputStream(sample.write(ArrowOutput::stream, directory.resolve("stream"))),
                        allocator));
        assertHolds(
                sample,
                new ArrowFileReader(
                        Files.newByteChannel(sample.write(ArrowOutput::file, directory.resolve("file"))), allocator));
    }

    @Test
    void aResultIsAnArrowReader() throws IOException {
        for (Sample sample : List.of(
                Sample.everyType(0),
                Sample.everyType(1100),
                Sample.column(ColumnType.INT, IntStream.range(0, 70_000).boxed().toArray()))) {
            assertHolds(
                    sample,
                    ArrowResults.reader(
                            new Result(
                                    sample.fields().stream().map(Field::name).toList(),
                                    sample.types(),
                                    sample.batches().iterator()),
                            allocator));
        }
    }

    private record Result(List<String> columnNames, List<ColumnType> columnTypes, Iterator<ColumnBatch> batches)
            implements QueryBatches {
        @Override
        public ColumnBatch nextBatch() {
            return batches.hasNext() ? batches.next() : null;
        }
    }

    private Path madeByArrow(DictionaryProvider dictionaries, FieldVector... vectors) throws IOException {
        Path path = directory.resolve("theirs");
        Arrays.stream(vectors).forEach(vector -> vector.setValueCount(2));
        try (VectorSchemaRoot root = VectorSchemaRoot.of(vectors);
                ArrowStreamWriter writer = new ArrowStreamWriter(root, dictionaries, Files.newOutputStream(path))) {
            writer.writeBatch();
        }
        return path;
    }

    @Test
    void unitsDictionariesAndListsAreRead() throws IOException {
        TimeStampSecVector seconds = new TimeStampSecVector("s", allocator);
        seconds.setSafe(0, -1);
        TimeStampMilliTZVector millis = new TimeStampMilliTZVector("ms", allocator, "Asia/Tokyo");
        millis.setSafe(0, -1);
        ListVector lists = ListVector.empty("l", allocator);
        var items = lists.getWriter();
        items.startList();
        items.writeInt(7);
        items.endList();
        DictionaryEncoding encoding = new DictionaryEncoding(3, false, new ArrowType.Int(8, true));
        TinyIntVector codes = new TinyIntVector("d", new FieldType(true, encoding.getIndexType(), encoding), allocator);
        codes.setSafe(0, 1);
        try (VarCharVector words = new VarCharVector("words", allocator)) {
            words.setSafe(1, "né".getBytes(UTF_8));
            words.setValueCount(2);
            Path path = madeByArrow(
                    new DictionaryProvider.MapDictionaryProvider(new Dictionary(words, encoding)),
                    seconds,
                    millis,
                    lists,
                    codes);
            assertEquals(
                    List.of(
                            List.of(LocalDateTime.parse("1969-12-31T23:59:59"), Instant.ofEpochMilli(-1), "[7]", "né"),
                            Collections.nCopies(4, null)),
                    read(path).rows());
        }
    }

    @Test
    void valuesThatCannotBeHeldAreRefusedByName() throws IOException {
        TimeStampSecVector seconds = new TimeStampSecVector("s", allocator);
        seconds.setSafe(1, Long.MAX_VALUE / 1000);
        assertRefused(
                madeByArrow(null, seconds), "row 2, column s: the timestamp value 9223372036854775 s cannot be held");
        DateMilliVector dates = new DateMilliVector("d", allocator);
        dates.setSafe(0, 5);
        assertRefused(madeByArrow(null, dates), "row 1, column d: the date64 value 5 cannot be held");
        Decimal256Vector decimals = new Decimal256Vector("n", allocator, 50, 0);
        decimals.setSafe(0, BigDecimal.TEN.pow(37));
        decimals.setSafe(1, BigDecimal.TEN.pow(38));
        assertRefused(madeByArrow(null, decimals), "row 2, column n: the decimal(50,0) value");
        VarCharVector text = new VarCharVector("t", allocator);
        text.setSafe(1, new byte[] {(byte) 0xE9});
        assertRefused(madeByArrow(null, text), "row 2, column t: a value that is marked as text is not UTF-8");
    }

    @Test
    void aStreamThatEndsEarlyOrLateIsNotTakenSilently() throws IOException {
        Path path = Sample.column(ColumnType.INT, 1).write(ArrowOutput::stream, directory.resolve("stream"));
        byte[] whole = Files.readAllBytes(path);
        Files.write(path, whole, StandardOpenOption.APPEND);
        assertRefused(path, "more follows the end of its stream");
        Files.write(path, Arrays.copyOf(whole, whole.length - 8));
        List<String> notes = new ArrayList<>();
        assertEquals(
                List.of(1),
                Sample.read(_ -> ArrowInput.open(new InputFile(path, ReadOptions.defaults(), notes::add)), path)
                        .values(0));
        assertTrue(notes.getFirst().contains("no end marker"));
    }
}
