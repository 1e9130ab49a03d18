package dev.basalt.formats.infer;

import static dev.basalt.formats.infer.TextFiles.as;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import dev.basalt.formats.model.FileFormat;
import dev.basalt.formats.model.WriteOptions;
import dev.basalt.formats.spi.Field;
import dev.basalt.formats.spi.RowInput;
import dev.basalt.formats.text.ValueText;
import dev.basalt.model.ColumnType;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.TimeZone;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Export, then import with no options. */
class RoundTripTest {
    private static final long SEED = 20130131;
    private static final List<FileFormat> FORMATS =
            List.of(FileFormat.CSV, FileFormat.TSV, FileFormat.JSON, FileFormat.JSONL);
    private static final List<String> AWKWARD = List.of(
            "",
            " ",
            "NULL",
            "NA",
            "\\N",
            "NaN",
            "-inf",
            "true",
            "12",
            " 12 ",
            "007",
            "1.50",
            "1,234.50",
            "1.234,50",
            "12,5",
            "1 000",
            "1e5",
            "2024-01-31",
            "25/05/2024",
            "Jan 5, 2024",
            "2024-01-31T10:00:00Z",
            "a,b",
            "a;b",
            "a|b",
            "a\tb",
            "a\"b",
            " \"a\" ",
            "a\r\nb",
            " a",
            "\uFEFFa",
            "😀\0",
            "=1");

    private final TextFiles files;

    RoundTripTest(@TempDir Path temp) {
        files = new TextFiles(temp);
    }

    private void assertReturns(List<Field> fields, List<List<Object>> rows) throws IOException {
        for (FileFormat format : FORMATS) {
            String text = TextFiles.write(fields, rows, WriteOptions.defaults().withFormat(format));
            RowInput input = files.open(text.getBytes(UTF_8), as(format));
            List<Field> found = input.fields();
            assertEquals(rows, TextFiles.rows(input), () -> Ascii.truncate(text, 300, "..."));
            assertEquals(fields, found);
        }
    }

    private static List<Object> row(Object... values) {
        return Arrays.asList(values);
    }

    private static List<Field> texts(String... names) {
        return Arrays.stream(names)
                .map(name -> new Field(name, ColumnType.TEXT))
                .toList();
    }

    @Test
    void nullEmptyTextAndTheTextNullStayDistinct() throws IOException {
        assertReturns(texts("c"), List.of(row((Object) null), row(""), row("NULL"), row((Object) null)));
        assertReturns(texts("a", "b"), List.of(row(null, null), row("", ""), row("NULL", null), row(null, "")));
        assertReturns(
                List.of(new Field("n", ColumnType.LONG)), List.of(row((Object) null), row(1L), row((Object) null)));
    }

    @Test
    void textStaysTextWhateverItLooksLike() throws IOException {
        for (String text : AWKWARD) {
            assertReturns(texts("c"), List.of(row(text), row(text), row(text)));
            assertReturns(
                    List.of(new Field("n", ColumnType.LONG), new Field("c", ColumnType.TEXT)),
                    List.of(row(1L, text), row(2L, null)));
            assertReturns(texts("a", "b"), List.of(row(text, text)));
        }
    }

    @Test
    void namesStayAsTheyAre() throws IOException {
        for (String name : AWKWARD.subList(1, AWKWARD.size())) {
            if (name.indexOf('\0') < 0 && !name.isBlank()) {
                assertReturns(
                        List.of(new Field(name, ColumnType.LONG), new Field("b", ColumnType.LONG)),
                        List.of(row(1L, 2L)));
            }
        }
    }

    @Test
    void valuesOfEveryTypeReturn() throws IOException {
        Random random = new Random(SEED);
        List<Field> fields = Stream.of(
                        ColumnType.BOOLEAN,
                        ColumnType.LONG,
                        ColumnType.DOUBLE,
                        ColumnType.DOUBLE,
                        ColumnType.decimal(18, 2),
                        ColumnType.DECIMAL,
                        ColumnType.TEXT,
                        ColumnType.DATE,
                        ColumnType.TIMESTAMP,
                        ColumnType.TIMESTAMP_NANOS,
                        ColumnType.INSTANT,
                        ColumnType.INSTANT_NANOS)
                .map(type -> new Field("c" + random.nextInt(1 << 30), type))
                .toList();
        double[] special = {Double.NaN, Double.NEGATIVE_INFINITY, -0.0, 0, Double.MIN_VALUE, 1e15, 1e16, 1e-7};
        List<List<Object>> rows = new ArrayList<>();
        for (int i = 0; i < 1500; i++) {
            Instant micros = Instant.ofEpochSecond(
                    random.nextLong(-100_000_000_000L, 400_000_000_000L),
                    1000L * random.nextInt(2) * random.nextInt(1_000_000));
            Instant nanos = Instant.ofEpochSecond(0, random.nextLong() / 2);
            List<Object> row = row(
                    random.nextBoolean(),
                    i == 0 ? Long.MIN_VALUE : random.nextLong() >> random.nextInt(64),
                    i < special.length ? special[i] : Double.longBitsToDouble(random.nextLong()),
                    random.nextInt() / Math.pow(10, random.nextInt(9)),
                    BigDecimal.valueOf(random.nextLong() >> random.nextInt(5, 64), 2),
                    new BigDecimal(new BigInteger(random.nextInt(120), random), random.nextInt(-3, 30)),
                    AWKWARD.get(random.nextInt(AWKWARD.size())),
                    LocalDate.ofInstant(micros, ZoneOffset.UTC),
                    LocalDateTime.ofInstant(micros, ZoneOffset.UTC),
                    LocalDateTime.ofInstant(nanos, ZoneOffset.UTC),
                    micros,
                    nanos);
            row.set(random.nextInt(row.size()), null);
            rows.add(row);
        }
        assertReturns(fields, rows);
        String printed = rows.stream()
                .map(row -> row.subList(0, 6).stream()
                        .map(value -> value == null ? "" : ValueText.format(value))
                        .collect(Collectors.joining(",", "", "\n")))
                .collect(Collectors.joining());
        assertEquals(
                printed,
                TextFiles.write(
                        fields.subList(0, 6),
                        Lists.transform(rows, row -> row.subList(0, 6)),
                        WriteOptions.defaults().withFormat(FileFormat.CSV).withHeader(false)));
    }

    @Test
    void timesDoNotDependOnTheZoneOfTheJvm() throws IOException {
        List<Field> fields = List.of(new Field("local", ColumnType.TIMESTAMP), new Field("at", ColumnType.INSTANT));
        List<List<Object>> rows = Stream.of("1969-12-31T20:00:00.25", "2024-03-10T02:30:00")
                .map(LocalDateTime::parse)
                .map(time -> row(time, time.toInstant(ZoneOffset.UTC)))
                .toList();
        TimeZone before = TimeZone.getDefault();
        try {
            for (FileFormat format : FORMATS) {
                TimeZone.setDefault(TimeZone.getTimeZone("America/New_York"));
                String text =
                        TextFiles.write(fields, rows, WriteOptions.defaults().withFormat(format));
                TimeZone.setDefault(TimeZone.getTimeZone("Asia/Kolkata"));
                assertEquals(rows, TextFiles.rows(files.open(text.getBytes(UTF_8), as(format))));
            }
        } finally {
            TimeZone.setDefault(before);
        }
    }

    @Test
    void documentsAndBytesReturnUnderTheirTypes() throws IOException {
        List<Field> fields = List.of(new Field("j", ColumnType.JSON), new Field("b", ColumnType.BYTES));
        List<List<Object>> rows = List.of(
                row("{\"a\": [1.10, \"é\"]}", new byte[] {-1, '\\', 0}),
                row("\"2024-01-31\"", new byte[0]),
                row("7", "12".getBytes(UTF_8)));
        for (FileFormat format : FORMATS) {
            String text = TextFiles.write(fields, rows, WriteOptions.defaults().withFormat(format));
            assertEquals(
                    "j json|b bytes / {\"a\": [1.10, \"é\"]}|\\xff\\\\x00 / \"2024-01-31\"| / 7|12",
                    files.read(text, as(format).type("j", ColumnType.JSON).type("b", ColumnType.BYTES)));
        }
    }

    @Test
    void noTextCellRunsInASpreadsheet() throws IOException {
        List<Field> fields = List.of(new Field("=name", ColumnType.TEXT), new Field("n", ColumnType.LONG));
        List<List<Object>> rows = Stream.of("=1+1", "+A1", "-2", "@SUM(A1)", " =1", "\t=1", "＝1", "a;=1", "a=b")
                .map(text -> row(text, -1L))
                .toList();
        assertEquals(
                "\uFEFF'=name,n\n'=1+1,-1\n'+A1,-1\n'-2,-1\n'@SUM(A1),-1\n' =1,-1\n\"'\t=1\",-1\n'＝1,-1\n\"a;=1\",-1\na=b,-1\n",
                TextFiles.write(
                        fields,
                        rows,
                        WriteOptions.defaults().withFormat(FileFormat.CSV).withSpreadsheet(true)));
    }
}
