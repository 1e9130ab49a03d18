package dev.basalt.cli.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.formats.text.ValueText;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CsvFileTest {
    private static final CsvOptions PLAIN = CsvOptions.withNulls();

    /** The column names and types, then each row. */
    private static String read(byte[] bytes, CsvOptions options) {
        CsvFile file = new CsvFile(new CsvSource("in.csv", () -> new ByteArrayInputStream(bytes)), options);
        List<CsvColumn> columns = file.inferColumns(Map.of());
        StringJoiner text = new StringJoiner(" / ");
        text.add(columns.stream()
                .map(column -> column.name() + " " + column.type())
                .collect(Collectors.joining("|")));
        try (CsvFile.Rows rows = file.rows()) {
            while (rows.next()) {
                text.add(IntStream.range(0, columns.size())
                        .mapToObj(i -> columns.get(i).value(rows.cell(i)))
                        .map(value -> value == null ? "(null)" : ValueText.format(value))
                        .collect(Collectors.joining("|")));
            }
        }
        return text.toString();
    }

    private static String read(String csv) {
        return read(csv.getBytes(UTF_8), PLAIN);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "item,price\ntea,12.50\njam,3.25\n",
                "\uFEFF\"item\",\"price\"\r\n\"tea\",\"12.50\"\r\n\"jam\",\"3.25\"",
                "item,price\rtea,12.50\rjam,3.25\r",
                "\n item , price \n\ntea, 12.50 \n,\n  \njam,3.25\n\n",
                "item;price\ntea;12,50\njam;3,25\n",
                "item\tprice\ntea\t12.50\njam\t3.25\n",
                "item,price,,\ntea,12.50,,\njam,3.25,\n"
            })
    void everyWayOfSavingReadsAsTheCleanFile(String csv) {
        assertEquals("item text|price decimal(18,2) / tea|12.50 / jam|3.25", read(csv));
    }

    @ParameterizedTest
    @org.junit.jupiter.params.provider.CsvSource(delimiter = '>', textBlock = """
        1 / -9223372036854775808 / NA / #N/A > long / 1 / -9223372036854775808 / (null) / (null)
        1 / 007                              > text / 1 / 007
        1 / +4712345678                      > text / 1 / +4712345678
        1 / 9223372036854775808              > text / 1 / 9223372036854775808
        1 / 12E3                             > text / 1 / 12E3
        1 / "1,234"                          > text / 1 / 1,234
        12.50 / "1,999.99" / "-2,000"        > decimal / 12.50 / 1999.99 / -2000
        "12,50" / "1.999,99" / "2 000,00"    > decimal(18,2) / 12.50 / 1999.99 / 2000.00
        "1,999.99" / "1.999,99"              > text / 1,999.99 / 1.999,99
        "100,200,300" / "1,000"              > text / 100,200,300 / 1,000
        192.168.100.200                      > text / 192.168.100.200
        1 / −3                               > long / 1 / -3
        1.5 / 2 / 1e-05 / NaN / -0.0         > double / 1.5 / 2.0 / 0.00001 / NaN / -0.0
        1.1 / 1.10                           > decimal / 1.1 / 1.10
        0.5 / 9007199254740993               > decimal / 0.5 / 9007199254740993
        0.5 / 1.0e999                        > text / 0.5 / 1.0e999
        TRUE / false / null                  > boolean / true / false / (null)
        NA / NULL / "" / b                   > text / NA / NULL /  / b
        2024-02-29 / NULL / ""               > date / 2024-02-29 / (null) / (null)
        2024-02-29 / 2023-02-29              > text / 2024-02-29 / 2023-02-29
        04/05/2024 / 25/05/2024              > date / 2024-05-04 / 2024-05-25
        04/05/2024 / 05/25/2024              > date / 2024-04-05 / 2024-05-25
        04/05/2024 / 06/05/2024              > text / 04/05/2024 / 06/05/2024
        13/05/2024 / 05/13/2024              > text / 13/05/2024 / 05/13/2024
        2024-01-01 10:00 / 2024-01-01T10:00Z > text / 2024-01-01 10:00 / 2024-01-01T10:00Z
        2024-01-01 10:00:00.25+02:00         > instant / 2024-01-01T08:00:00.250Z
        9999-01-01T00:00:00.000000001        > text / 9999-01-01T00:00:00.000000001
        """)
    void noValueIsChangedByAGuess(String cells, String expected) {
        assertEquals("c " + expected, read("c\n" + cells.replace(" / ", "\n")));
    }

    @Test
    void aMarkThatMayGroupThousandsNeedsAnOption() {
        String csv = "a;b\n1,234;1.234\n";
        assertEquals("a text|b text / 1,234|1.234", read(csv));
        CsvOptions commas =
                new CsvOptions(UTF_8, null, 0, null, Set.of(), false, CsvOptions.DecimalMark.COMMA, null, Map.of());
        assertEquals("a double|b text / 1.234|1.234", read(csv.getBytes(UTF_8), commas));
    }

    @Test
    void everyColumnGetsANameOfItsOwn() {
        assertEquals("column_1 long|a long|a_3_3 long|a_3 long / 1|2|3|4", read(",a,a,a_3\n1,2,3,4\n"));
    }

    @ParameterizedTest
    @org.junit.jupiter.params.provider.CsvSource(delimiter = '>', textBlock = """
        a,b / 1,2 / 3           > line 3: has 1 cell > --pad-short-rows
        a,b / 1,2 / 3,4,5       > line 3: has 3 cells > --delimiter
        Sales / a;b / 1;2       > line 1 is a title > --skip
        Sales,, / a,b,c / 1,2,3 > line 1 is a title > --skip
        tea,1 / jam,2           > line 1: looks like data > --no-header
        a,b;c / 1,2;3           > both ',' and ';' > --delimiter
        a,b / 1,"2 / 3,4        > line 2 > quote
        a,b / 1,"2"x            > line 2 > quote
        """)
    void whatCannotBeReadNamesItsCauseAndItsCure(String lines, String cause, String cure) {
        String message = assertThrows(CsvException.class, () -> read(lines.replace(" / ", "\n")))
                .getMessage();
        assertTrue(message.contains(cause) && message.contains(cure), message);
    }

    @Test
    void bytesAreDecodedStrictly() {
        byte[] latin = ("c\n" + "x\n".repeat(50_000) + "blå\n").getBytes(StandardCharsets.ISO_8859_1);
        assertTrue(assertThrows(CsvException.class, () -> read(latin, PLAIN))
                .getMessage()
                .contains("--encoding"));
        CsvOptions options =
                new CsvOptions(StandardCharsets.ISO_8859_1, null, 0, null, Set.of(), false, null, null, Map.of());
        assertTrue(read(latin, options).endsWith("x / blå"));
    }

    @Test
    void gzipThatIsCutShortIsRefused() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (GZIPOutputStream gzip = new GZIPOutputStream(bytes)) {
            gzip.write("c\n1\n".getBytes(UTF_8));
        }
        assertEquals("c long / 1", read(bytes.toByteArray(), PLAIN));
        byte[] cut = Arrays.copyOf(bytes.toByteArray(), bytes.size() - 1);
        assertTrue(assertThrows(CsvException.class, () -> read(cut, PLAIN))
                .getMessage()
                .contains("cut short"));
    }
}
