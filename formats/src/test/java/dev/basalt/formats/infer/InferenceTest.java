package dev.basalt.formats.infer;

import static dev.basalt.formats.infer.TextFiles.as;
import static dev.basalt.formats.infer.TextFiles.assertSays;
import static dev.basalt.formats.model.FileFormat.CSV;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.basalt.formats.model.FileFormat;
import dev.basalt.formats.model.ReadOptions;
import dev.basalt.formats.model.Rejected;
import dev.basalt.formats.text.ValueText;
import dev.basalt.model.ColumnType;
import dev.basalt.model.FormatException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InferenceTest {
    private final TextFiles files;

    InferenceTest(@TempDir Path temp) {
        files = new TextFiles(temp);
    }

    private static String column(String cells) {
        return "c\n" + cells.replace(" / ", "\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '>', quoteCharacter = '`', textBlock = """
        1 / -9223372036854775808 / NA / #N/A > long / 1 / -9223372036854775808 / (null) / (null)
        1 / 9223372036854775808              > decimal / 1 / 9223372036854775808
        1 / NaN / null / -                   > long / 1 / (null) / (null) / (null)
        +1 / -2 / −3                         > long / 1 / -2 / -3
        12.50 / "1,999.99" / "-2,000"        > decimal / 12.50 / 1999.99 / -2000
        "12,50" / "1.999,99" / "2 000,00"    > decimal(18,2) / 12.50 / 1999.99 / 2000.00
        1'234.5 / .5                         > double / 1234.5 / 0.5
        1.5 / 2 / 1e-05 / NaN / -0.0 / -INF  > double / 1.5 / 2.0 / 0.00001 / NaN / -0.0 / -Infinity
        0.30000000000000004 / 1.234          > double / 0.30000000000000004 / 1.234
        999.5 / 1e3                          > double / 999.5 / 1000.0
        1.5 / (3.25) / 2.5-                  > double / 1.5 / -3.25 / -2.5
        1.1 / 1.10                           > decimal / 1.1 / 1.10
        0.5 / 9007199254740993               > decimal / 0.5 / 9007199254740993
        0.1234567890123456789012             > decimal / 0.1234567890123456789012
        TRUE / false / Null                  > boolean / true / false / (null)
        NA / NULL / "" / b                   > text / NA / NULL /  / b
        NA / NULL                            > text / NA / NULL
        2024-02-29 / NULL / ""               > date / 2024-02-29 / (null) / (null)
        04/05/2024 / 25/05/2024              > date / 2024-05-04 / 2024-05-25
        04/05/2024 / 5/25/2024               > date / 2024-04-05 / 2024-05-25
        25.05.2024 / 2024/5/4 / 03.03.2024   > date / 2024-05-25 / 2024-05-04 / 2024-03-03
        5 JAN 2024 / 05-sep-2024 / 1. May 2024 / 05JAN2024 > date / 2024-01-05 / 2024-09-05 / 2024-05-01 / 2024-01-05
        "January 5th, 2024" / "Fri, Jan 5, 2024" > date / 2024-01-05 / 2024-01-05
        2024-01-01 / 2024-01-01 10:00        > timestamp / 2024-01-01T00:00:00 / 2024-01-01T10:00:00
        1/25/2024 12:05 AM / 1/2/2024 1:05:09 pm > timestamp / 2024-01-25T00:05:00 / 2024-01-02T13:05:09
        1969-12-31 20:00:00.25               > timestamp / 1969-12-31T20:00:00.25
        2024-01-01T00:00:00.000000001        > timestamp_nanos / 2024-01-01T00:00:00.000000001
        2024-01-01 10:00:00.25+02:00 / 2024-01-01T10:00:00Z > instant / 2024-01-01T08:00:00.250Z / 2024-01-01T10:00:00Z
        17/May/2015:10:05:03 -0530 / 2024-01-01 10:00 utc > instant / 2015-05-17T15:35:03Z / 2024-01-01T10:00:00Z
        """)
    void aColumnGetsTheTypeThatHoldsItsCells(String cells, String expected) {
        assertEquals("c " + expected, files.read(column(cells), as(CSV)));
        assertEquals(List.of(), files.notes);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '>', quoteCharacter = '`', textBlock = """
        1 / 007                              > line 3 has "007" > --type c=long
        1 / +4712345678                      > "+4712345678" > code
        1 / (2) / 3-                         > "(2)" > code
        1 / 12E3                             > "12E3" > code
        1 / "1,234"                          > line 3 has "1,234" > --decimal-mark
        "1,2" / 3                            > list > --decimal-mark comma
        "1,999.99" / "1.999,99"              > line 2 > line 3
        "100,200,300" / "1,000"              > grouped > --decimal-mark point
        192.168.100.200                      > grouped > --decimal-mark comma
        0.5 / 1.0e999                        > no one type > digits
        123456789012345678901234567890123456789 > no one type > digits
        1 / -0.50 / 2 / 12 kg / 4            > line 5 has "12 kg" > among numbers
        $12.50 / $3.00                       > line 2 has "$12.50" > plain number
        "1" / "2"                            > quotes > --type c=long
        2024-02-29 / 2023-02-29              > line 3 > among dates
        2024-01-01 10:00:00 / 2024-01-01T24:00:00 > line 3 > among dates
        04/05/2024 / 06/05/2024              > "04/05/2024" > --date-order dmy or mdy
        13/05/2024 / 05/13/2024              > line 2 > line 3
        25/05/24                             > two digits > --date-order
        2024-01-01T10:00:00 / 2024-01-01T10:00:00Z > line 3 > no zone
        9999-01-01T00:00:00.000000001        > nanoseconds > 2261
        """)
    void aColumnInDoubtKeepsItsTextAndSaysWhy(String cells, String cause, String cure) {
        assertEquals("c text / " + cells.replace("\"", ""), files.read(column(cells), as(CSV)));
        assertSays(files.notes, "Column c stays text", cause, cure);
    }

    @Test
    void theLastCellOfALongFileHasItsSay() {
        StringBuilder csv = new StringBuilder("code,price,day,at\n");
        for (int i = 0; i < 5000; i++) {
            csv.append(i).append(',').append(i).append(",04/05/2024,2024-01-01 10:00:00\n");
        }
        String table = files.read(csv + "x1,0.5,05/25/2024,never\n", as(CSV));
        assertSays(table, "code text|price double|day date|at text / 0|0.0|2024-04-05|2024-01-01 10:00:00 / 1|1.0|");
        assertSays(files.notes, "line 5002 has \"x1\"", "line 5002 has \"never\"");
    }

    @Test
    void aDecimalCommaIsNeverAThousandsMark() {
        Locale before = Locale.getDefault();
        try {
            for (Locale locale : List.of(Locale.US, Locale.GERMANY, Locale.forLanguageTag("tr"))) {
                Locale.setDefault(locale);
                assertEquals(
                        "item text|price decimal(18,2) / tea|12.50 / jam|(null)",
                        files.read("item;price\ntea;12,50\njam;NIL\n", as(CSV)));
            }
        } finally {
            Locale.setDefault(before);
        }
    }

    @Test
    void aMarkThatMayGroupThousandsIsSettledByAnOptionOrByOtherFractions() {
        String csv = "a;b\n1,234;1.234\n";
        assertEquals("a text|b text / 1,234|1.234", files.read(csv, as(CSV)));
        assertEquals(
                "a double|b long / 1.234|1234", files.read(csv, as(CSV).decimalMark(ReadOptions.DecimalMark.COMMA)));
        assertEquals(
                "a long|b double / 1234|1.234", files.read(csv, as(CSV).decimalMark(ReadOptions.DecimalMark.POINT)));
        assertEquals("a double|b text|c double / 1.234|1.234|0.5", files.read("a;b;c\n1,234;1.234;0,5\n", as(CSV)));
        assertEquals("a text|b double|c double / 1,234|1.234|0.5", files.read("a;b;c\n1,234;1.234;0.5\n", as(CSV)));
    }

    @Test
    void groupsThatOneColumnProvesHoldInOthers() {
        for (String row : List.of("1,234.5;1,200;1,000,000;", "1.234,5;1.200;1.000.000;")) {
            assertEquals(
                    "a double|b long|c long|phone text / 1234.5|1200|1000000|912 345 678",
                    files.read("a;b;c;phone\n" + row + "912 345 678\n", as(CSV)));
        }
    }

    @Test
    void aDateOrderSettlesDayMonthAndCentury() {
        String csv = column("04/05/2024 / 06/05/69");
        assertEquals("c date / 2024-05-04 / 1969-05-06", files.read(csv, as(CSV).dateOrder(ReadOptions.DateOrder.DMY)));
        assertEquals("c date / 2024-04-05 / 1969-06-05", files.read(csv, as(CSV).dateOrder(ReadOptions.DateOrder.MDY)));
        assertEquals(
                "c text / 25/05/2024", files.read(column("25/05/2024"), as(CSV).dateOrder(ReadOptions.DateOrder.MDY)));
    }

    @Test
    void wordsThatTheUserCallsNullAreNullInEveryColumn() {
        assertEquals(
                "a text|b long / (null)|(null) / x|1 / na|(null)",
                files.read("a,b\nNA,-999\nx,1\nna, NA \n", as(CSV).nulls("NA", "-999")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '>', quoteCharacter = '`', textBlock = """
        text         > 1 / 2.50 / NA           > 1 / 2.50 / NA
        int          > 007 / +5 / 2.0 / NA     > 7 / 5 / 2 / (null)
        float        > 0.1 / NaN               > 0.1 / NaN
        decimal(5,2) > 1 / "2,5" / -999        > 1.00 / 2.50 / -999.00
        boolean      > Yes / n / 1 / FALSE     > true / false / true / false
        date         > 20240131 / 2024-02-01 00:00:00 > 2024-01-31 / 2024-02-01
        timestamp_nanos > 2024-01-31           > 2024-01-31T00:00:00
        json         > "{""a"": 1}" / 2        > {"a": 1} / 2
        bytes        > a\\xff                  > a\\xff
        """)
    void aGivenTypeConvertsWhatFits(String type, String cells, String expected) {
        assertEquals(
                "c " + type + " / " + expected,
                files.read(column(cells), as(CSV).type("c", ValueText.parseType(type))));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '>', quoteCharacter = '`', textBlock = """
        int          > 1          > 3000000000
        long         > 1          > 1.5
        long         > 1          > true
        double       > 1.0        > 9007199254740993
        decimal(5,2) > 1.00       > 1000
        decimal(5,2) > 1.00       > 0.001
        boolean      > true       > maybe
        date         > 2024-01-31 > 2024-01-31 10:00:00
        date         > 2024-01-31 > 31/01/24
        timestamp    > 2024-01-31T10:00:00 > 2024-01-31T10:00:00Z
        timestamp    > 2024-01-31T10:00:00 > 2024-01-31T10:00:00.000000001
        instant      > 2024-01-31T10:00:00Z > 2024-01-31T10:00:00
        json         > 1          > {a}
        """)
    void aCellThatDoesNotFitItsGivenTypeStopsTheImportOrIsSetAside(String name, String good, String bad) {
        ColumnType type = ValueText.parseType(name);
        String csv = column(good + " / " + bad + " / " + good);
        assertSays(files.refusal(csv, as(CSV).type("c", type)), "line 3", "column c");
        assertEquals(
                "c " + name + " / " + good + " / " + good,
                files.read(csv, files.rejecting(CSV).type("c", type)));
        assertEquals(List.of(bad), files.rejects.stream().map(Rejected::record).toList());
    }

    @Test
    void aGivenTypeDoesNotSettleANotation() {
        assertSays(files.refusal(column("04/05/2024"), as(CSV).type("c", ColumnType.DATE)), "column c", "--date-order");
        assertSays(
                files.refusal(column("\"1,234\""), as(CSV).type("c", ColumnType.LONG)), "column c", "--decimal-mark");
        assertSays(files.refusal(column("1 / 1.250"), as(CSV).type("c", ColumnType.LONG)), "line 3", "1.250");
    }

    @Test
    void aNumberThatFitsOnlyUnderTheOtherMarkIsSetAsideOnce() {
        String text = "c,d\n1,5\n1.250,word\nx,6\n1,2,3\n2.0,7\n";
        assertEquals(
                "c long|d long / 1|5 / 2|7",
                files.read(text, files.rejecting(CSV).type("c", ColumnType.LONG)));
        assertEquals(List.of("line 4", "line 5", "line 3"), files.rejectedPlaces());
        assertSays(files.rejects.getLast(), "1.250,word", "--decimal-mark");

        assertEquals(
                "c long / 2",
                files.read("c;\n2,0;\n1,250;\n", files.rejecting(CSV).type("c", ColumnType.LONG)));
        assertEquals(List.of("line 3"), files.rejectedPlaces());

        assertEquals(
                "c long / 1",
                files.read(
                        "{\"c\":1}\n{\"c\":\"1.250\"}\n",
                        files.rejecting(FileFormat.JSONL).type("c", ColumnType.LONG)));
        assertEquals(List.of("line 2"), files.rejectedPlaces());
    }

    @Test
    void aNumberUnderTheOtherMarkIsFoundBeforeAnyRowIsRead() {
        byte[] text = ("c\n" + "1\n".repeat(20_000) + "1.250\n").getBytes(StandardCharsets.UTF_8);
        assertSays(
                assertThrows(FormatException.class, () -> files.open(text, as(CSV).type("c", ColumnType.LONG))),
                "line 20002",
                "--rejects");
    }
}
