package dev.basalt.formats.csv;

import static dev.basalt.formats.infer.TextFiles.as;
import static dev.basalt.formats.infer.TextFiles.assertSays;
import static dev.basalt.formats.model.FileFormat.CSV;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.formats.infer.Cutter;
import dev.basalt.formats.infer.TextFiles;
import dev.basalt.formats.model.FileFormat;
import dev.basalt.formats.spi.RowInput;
import dev.basalt.model.FormatException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CsvInputTest {
    private static final long SEED = 20240504;

    private final TextFiles files;

    CsvInputTest(@TempDir Path temp) {
        files = new TextFiles(temp);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "item,price,day\ntea,12.50,2024-05-04\njam,3.25,2024-05-25\n",
                "\uFEFFitem,price,day\r\ntea,12.50,2024-05-04\r\njam,3.25,2024-05-25",
                "\uFEFF\"item\",\"price\",\"day\"\r\n\"tea\",\"12.50\",\"2024-05-04\"\r\n\"\",\"\",\"\"\r\n\"jam\",\"3.25\",\"2024-05-25\"",
                "item,price,day\n\"tea\",\"12.50\",\"2024-05-04\"\n\"jam\",\"3.25\",\"2024-05-25\"\n",
                "\"item\",\"price\",\"day\"\n\"tea\",12.50,\"2024-05-04\"\n\"jam\",3.25,\"2024-05-25\"\n",
                "item,price,day\rtea,12.50,2024-05-04\rjam,3.25,2024-05-25\r",
                "\n item , price ,day\n\ntea, 12.50 ,2024-05-04 \n,,\n  \njam,3.25,2024-05-25\n\n",
                "item, price, day\ntea, 12.50, 2024-05-04\n \"jam\" , 3.25, \"May 25, 2024\"\n",
                "item;price;day\ntea;12,50;04.05.2024\njam;3,25;25.05.2024\n",
                "sep=;\nitem;price;day\ntea;12,50;4/5/2024\njam;3,25;25/5/2024\n",
                "item\tprice\tday\ntea\t12.50\t05/04/2024\njam\t3.25\t05/25/2024\n",
                "item|price|day\ntea|12.50|4 MAY 2024\njam|3.25|25 may 2024\n",
                "item,price,day,,\ntea,12.50,2024-05-04,,\njam,3.25,2024-05-25,\n",
                "item,price,day\ntea,12.50,2024-05-04,\njam,3.25,2024-05-25,\n",
                ",item,price,day\n,tea,12.50,2024-05-04\n,jam,3.25,2024-05-25\n",
                "Sales\nitem,price,day\ntea,12.50,2024-05-04\njam,3.25,2024-05-25\n",
                "Sales,,\nPrinted:,2024-06-01,\n,,\nitem,price,day\ntea,12.50,2024-05-04\njam,3.25,2024-05-25\n",
                "\"Q2\" sales, Oslo\n# a, b, c, d, e\n\nitem;price;day\ntea;12,50;2024-05-04\njam;3,25;2024-05-25\n"
            })
    void everyWayOfSavingReadsAsTheCleanFile(String csv) {
        assertEquals(
                "item text|price decimal(18,2)|day date / tea|12.50|2024-05-04 / jam|3.25|2024-05-25",
                files.read(csv, as(CSV)));
    }

    @Test
    void titlesThatAreLeftOutAreReported() {
        assertEquals("a text|b text / x|y", files.read("Our list,\na,b\nx,y\n", as(CSV)));
        assertSays(files.notes, "line 2", "--skip");
        assertEquals(
                "Our list text|column_2 text / a|b / x|y", files.read("Our list,\na,b\nx,y\n", as(CSV).skipLines(0)));
        assertEquals("x text|y text", files.read("a,\"b\r\n\r\nx,y\n", as(CSV).skipLines(2)));
    }

    @Test
    void aRowIsNeverTakenForAHeaderBecauseItIsFuller() {
        assertEquals("a text|column_2 long / x|1 / y|2", files.read("a,\nx,1\ny,2\n", as(CSV)));
        assertEquals("tags text / a|b|c / d|e|f / g|h|i", files.read("tags\na|b|c\nd|e|f\ng|h|i\n", as(CSV)));
    }

    @Test
    void quotedNumbersAreTextBesideBareOnes() {
        assertEquals("zip text|n long / 12345|1", files.read("\"zip\",\"n\"\n\"12345\",1\n", as(CSV)));
    }

    @Test
    void everyColumnGetsANameOfItsOwn() {
        assertEquals(
                "column_1 long|a long|a_2 long|a_3 long|A long / 1|2|3|4|5",
                files.read(",a,a,a_3,A\n1,2,3,4,5\n", as(CSV)));
    }

    @Test
    void optionsSettleTheHeaderAndShortRows() {
        assertEquals(
                "column_1 text|column_2 long / tea|1 / jam|2", files.read("tea,1\njam,2\n", as(CSV).header(false)));
        assertEquals("tea text|1 long / jam|2", files.read("tea,1\njam,2\n", as(CSV).header(true)));
        assertEquals("a long|b long / 1|2 / 3|(null)", files.read("a,b\n1,2\n3\n", as(CSV).padShortRows(true)));
        assertEquals("a,b text|c long / x,y|3", files.read("a,b;c\nx,y;3\n", as(CSV).delimiter(';')));
        assertEquals("a,b text|c long / x,y|3", files.read("a,b\tc\nx,y\t3\n", as(FileFormat.TSV)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '>', quoteCharacter = '`', textBlock = """
        a,b / 1,2 / 3           > line 3: it has 1 cell > --pad-short-rows
        a,b / 1,2 / 3,4,5       > line 3: it has 3 cells > --delimiter
        a,b / x,1,2 / y,3,4     > line 2: it has 3 cells > --skip
        price / 12,50 / 3,25    > line 2: it has 2 cells > --delimiter
        name / Doe,Jo / Roe,Al  > line 2: it has 2 cells > --skip
        tea,1 / jam,2           > line 1: it looks like data > --no-header
        Our list / tea,1 / jam,2 > line 2: it looks like data > --no-header
        a,b;c / 1,2;3           > both ',' and ';' > --delimiter
        a,b / 1,"2 / 3,4        > line 2 > a quote is not closed
        a,b / 1,"2"x            > line 2 > text follows a closing quote
        "a,b / 1,2 / 3,4        > line 1 > a quote is not closed
        ,, / ,                  > no header > no rows
        """)
    void whatCannotBeReadNamesItsCauseAndItsCure(String lines, String cause, String cure) {
        assertSays(files.refusal(lines.replace(" / ", "\n"), as(CSV)), cause, cure);
    }

    @ParameterizedTest
    @ValueSource(strings = {"7,\"stray,x", "\"7,a,x", "7,\"a\"b,x", "7,a", "7,a,b,c", "7,a,\"", "\0\0\0"})
    void oneCorruptLineCostsOneRecord(String corrupt) {
        for (String cell : List.of("plain", "\"in, quotes\"", "\"two\nlines\"", "\"\"", "\",x\"")) {
            List<String> lines = IntStream.range(0, 1100)
                    .mapToObj(i -> i + "," + cell + ",end\n")
                    .collect(Collectors.toCollection(ArrayList::new));
            String clean = files.read("n,a,b\n" + String.join("", lines), as(CSV));
            lines.add(1023, corrupt + "\n");
            assertEquals(clean, files.read("n,a,b\n" + String.join("", lines), files.rejecting(CSV)), cell);
            assertEquals(List.of("line " + (2 + 1023 * cell.lines().count())), files.rejectedPlaces());
            assertEquals(corrupt, files.rejects.getFirst().record());
        }
    }

    @Test
    void cellsAndLinesSurviveEveryBufferBoundary() {
        Random random = new Random(SEED);
        String[] pieces = {"a", "é", "😀", "\"", ",", "\n", "\r\n", " ", "xyz".repeat(20)};
        StringBuilder csv = new StringBuilder("n,text\r\n");
        List<List<Object>> expected = new ArrayList<>();
        List<String> places = new ArrayList<>();
        for (long row = 0, line = 2; row < 6000; row++) {
            String text = row == 3000
                    ? "long\n".repeat(50_000) + "."
                    : random.ints(random.nextInt(9), 0, pieces.length)
                            .mapToObj(i -> pieces[i])
                            .collect(Collectors.joining("", "w", "."));
            boolean blank = random.nextInt(100) == 0;
            csv.append(row).append(",\"").append(text.replace("\"", "\"\"")).append(blank ? "\"\r\n\r\n" : "\"\r\n");
            expected.add(List.of(row, text));
            places.add("line " + line);
            line += text.lines().count() + (blank ? 1 : 0);
        }
        RowInput input = files.open(csv.toString().getBytes(UTF_8), as(CSV));
        for (int row = 0; row < places.size(); row += 7) {
            assertEquals(places.get(row), input.place(row), "seed " + SEED);
        }
        assertEquals(expected, TextFiles.rows(input), "seed " + SEED);
    }

    @Test
    void anyTextIsReadOrRefusedWithAMessage() {
        Random random = new Random(SEED);
        String alphabet = "\"\",,;\n\n\r a1-.\t\\N";
        for (int round = 0; round < 1000; round++) {
            String body = random.ints(random.nextInt(30), 0, alphabet.length())
                    .mapToObj(i -> alphabet.substring(i, i + 1))
                    .collect(Collectors.joining());
            assertSays(
                    files.read("a,b\n" + body, files.rejecting(CSV).skipLines(0).delimiter(',')), "a ", "|b ");
            try {
                files.read(body, as(CSV));
            } catch (FormatException refusal) {
                assertTrue(refusal.getMessage().startsWith("in"), body);
            }
        }
    }

    @Test
    void bytesThatAreNotTextAreRefusedWithTheirLine() {
        byte[] latin = ("c\n" + "x\n".repeat(3000) + "blå\ny\n").getBytes(StandardCharsets.ISO_8859_1);
        assertSays(
                assertThrows(FormatException.class, () -> files.open(latin, as(CSV)))
                        .getMessage(),
                "line 3002",
                "--encoding");
        assertSays(TextFiles.show(files.open(latin, as(CSV).encoding(StandardCharsets.ISO_8859_1))), "x / blå / y");
        assertSays(TextFiles.show(files.open(latin, files.rejecting(CSV))), "x / y");
        assertEquals(List.of("line 3002"), files.rejectedPlaces());
        for (Charset wide : List.of(StandardCharsets.UTF_16, StandardCharsets.UTF_16LE)) {
            byte[] bytes = "a,b\n1,å\n".getBytes(wide);
            assertSays(
                    assertThrows(FormatException.class, () -> files.open(bytes, as(CSV)))
                            .getMessage(),
                    "--encoding");
            assertEquals("a long|b text / 1|å", TextFiles.show(files.open(bytes, as(CSV).encoding(wide))));
        }
    }

    @Test
    void gzipThatIsCutShortIsRefused() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (GZIPOutputStream gzip = new GZIPOutputStream(bytes)) {
            gzip.write("c\n1\n".getBytes(UTF_8));
        }
        assertEquals("c long / 1", TextFiles.show(files.open(bytes.toByteArray(), as(CSV))));
        byte[] cut = Arrays.copyOf(bytes.toByteArray(), bytes.size() - 1);
        assertSays(
                assertThrows(FormatException.class, () -> files.open(cut, as(CSV)))
                        .getMessage(),
                "ends too soon");
    }

    @Test
    void aFilePastALimitIsRefused() {
        assertSays(files.refusal("c,".repeat(100_000) + "\n", as(CSV)), "4,096 columns");
        assertSays(
                files.refusal("c\n1\n" + "x".repeat(Cutter.MAX_RECORD_CHARACTERS + 9), as(CSV)),
                "line 3",
                "16,777,216 characters");
    }
}
