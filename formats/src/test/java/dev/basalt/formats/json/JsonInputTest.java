package dev.basalt.formats.json;

import static dev.basalt.formats.infer.TextFiles.as;
import static dev.basalt.formats.infer.TextFiles.assertSays;
import static dev.basalt.formats.model.FileFormat.JSON;
import static dev.basalt.formats.model.FileFormat.JSONL;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.formats.infer.TextFiles;
import dev.basalt.formats.model.FileFormat;
import dev.basalt.formats.model.ReadOptions;
import dev.basalt.formats.spi.RowInput;
import dev.basalt.model.FormatException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JsonInputTest {
    private static final long SEED = 20240525;

    private final TextFiles files;

    JsonInputTest(@TempDir Path temp) {
        files = new TextFiles(temp);
    }

    private String read(String json, ReadOptions.Builder options) {
        return files.read(json.replace('\'', '"'), options);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'n':1,'day':'2024-05-04'}\n{'n':null,'day':'2024-05-25'}\n",
                "\uFEFF{'n':1,'day':'2024-05-04'}\r\n\r\n  \r\n{'day':'2024-05-25'}",
                "\uFEFF[{'n':1,'day':'04\\/05\\/2024'},{'n':'N/A','day':'25\\/05\\/2024'}]",
                "[\r\n\t{\r\n\t\t'n': 1,\r\n\t\t'day': 'May 4, 2024'\r\n\t},\r\n\t{'day': '25 MAY 2024', 'n': ''},\r\n]\r\n",
                "{\n  'n': 1,\n  'day': '2024-05-04'\n}\n{\n  'n': NaN,\n  'day': '2024-05-25'\n}\n"
            })
    void everyWayOfSavingReadsAsTheCleanFile(String json) {
        for (FileFormat format : List.of(JSON, JSONL)) {
            assertEquals("n long|day date / 1|2024-05-04 / (null)|2024-05-25", read(json, as(format)));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '>', quoteCharacter = '`', textBlock = """
        1 / 1.234 / 1E3 / 'NaN'         > double / 1.0 / 1.234 / 1000.0 / NaN
        9007199254740993 / 0.10         > decimal / 9007199254740993 / 0.10
        1e999                           > text / 1e999
        '1' / '2'                       > text / 1 / 2
        1 / '2'                         > long / 1 / 2
        1.234 / '2,5'                   > double / 1.234 / 2.5
        1 / '007'                       > text / 1 / 007
        true / 'FALSE' / 'null'         > boolean / true / false / (null)
        1.50 / 'x' / true               > text / 1.50 / x / true
        '' / 'NULL' / null / '\\u00e5'  > text /  / NULL / (null) / å
        {'a': [1.10, '}']} / 'x\\'' / 2 / [] / null > json / {"a": [1.10, "}"]} / "x\\"" / 2 / [] / (null)
        """)
    void noValueIsChangedByAGuess(String values, String expected) {
        assertEquals("c " + expected, read("{'c':" + values.replace(" / ", "}\n{'c':") + "}", as(JSONL)));
    }

    @Test
    void aRepeatedKeyMakesABadRecord() {
        String json = "{'n':0}\n{'m':1,'n':1,'n':2}\n{'n':3}\n";
        assertSays(files.refusal(json.replace('\'', '"'), as(JSONL)), "line 2", "the key \"n\" twice");
        assertEquals("n long / 0 / 3", read(json, files.rejecting(JSONL)));
        assertEquals(List.of("line 2"), files.rejectedPlaces());
    }

    @Test
    void keysThatDifferInCaseKeepTheirValues() {
        assertEquals(
                "tag long|Tag long|tag_1 long|column_4 long / 1|2|3|4",
                read("{'tag':1,'Tag':2,'tag_1':3,'':4}", as(JSONL)));
    }

    @Test
    void aNestedValueLosesItsIndenting() {
        assertEquals(
                "a json / {\"b c\":[1.10,\" \\\" \\\\\"]}",
                read("[{'a': {\n  'b c': [\r\n\t1.10, ' \\' \\\\' ]}}]", as(JSON)));
    }

    @Test
    void aKeyMayFirstComeLate() {
        String table = read("{'a':1}\n".repeat(3000) + "{'b':true,'a':2}\n" + "{'b':false}\n".repeat(3000), as(JSONL));
        assertEquals(
                "a long|b boolean" + " / 1|(null)".repeat(3000) + " / 2|true" + " / (null)|false".repeat(3000), table);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'n':7",
                "{'n':",
                "{'n':[7,",
                "{'n':'7}",
                "{'n':7'}",
                "{'n':seven}",
                "{'n':[NaN]}",
                "{'n':'\\ud800'}",
                "42",
                "garbage"
            })
    void oneCorruptLineCostsOneRecord(String corrupt) {
        List<String> lines = List.of("{'n':1}", corrupt, "{'n':2}", "{'n':3}");
        for (FileFormat format : List.of(JSON, JSONL)) {
            assertEquals("n long / 1 / 2 / 3", read(String.join("\n", lines), files.rejecting(format)));
            assertEquals(List.of("line 2"), files.rejectedPlaces());
            assertEquals(corrupt.replace('\'', '"'), files.rejects.getFirst().record());
        }
        assertEquals(
                "n long / 1 / 2 / 3", read("[\n  " + String.join(",\n  ", lines) + "\n]\n", files.rejecting(JSON)));
        assertEquals(List.of("line 3"), files.rejectedPlaces());
    }

    @Test
    void rowsAreNamedByTheLineOfTheirBrace() {
        try (RowInput input = files.open("[\r\n{\r\n\"a\":[\n{}]},\n\n{\"a\":2},{}]".getBytes(UTF_8), as(JSON))) {
            assertEquals(
                    List.of("line 2", "line 6", "line 6"), List.of(input.place(0), input.place(1), input.place(2)));
        }
    }

    @Test
    void whatCannotBeReadNamesItsCause() {
        assertSays(files.refusal("[{\"a\":1},\n{\"a\":2}", as(JSON)), "line 2", "cut short");
        assertSays(files.refusal("[1,2]", as(JSON)), "line 1", "must be a JSON object");
        assertSays(files.refusal("[]", as(JSON)), "no columns");
        assertSays(files.refusal("{\"a\":" + "[".repeat(100_000), as(JSON)), "line 1", "limit of 256");
        assertSays(
                files.refusal(
                        IntStream.range(0, 5000)
                                .mapToObj(i -> "{\"k" + i + "\":1}\n")
                                .collect(Collectors.joining()),
                        as(JSONL)),
                "4,096 columns");
        byte[] wide = "{\"a\":1}".getBytes(StandardCharsets.UTF_16);
        assertSays(
                assertThrows(FormatException.class, () -> files.open(wide, as(JSONL)))
                        .getMessage(),
                "--encoding");
    }

    @Test
    void damageAnywhereCostsRecordsAndNothingElse() {
        Random random = new Random(SEED);
        String alphabet = "{}[]\"\\,:\n\r a1";
        for (int round = 0; round < 600; round++) {
            String damage = random.ints(random.nextInt(20), 0, alphabet.length())
                    .mapToObj(i -> alphabet.substring(i, i + 1))
                    .collect(Collectors.joining());
            String table = files.read(
                    (round % 3 == 0 ? "[" : "") + "{\"n\":1}\n" + damage,
                    files.rejecting(round % 2 == 0 ? JSON : JSONL));
            assertTrue(table.startsWith("n long"), damage);
        }
    }
}
