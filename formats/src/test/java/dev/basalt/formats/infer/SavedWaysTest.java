package dev.basalt.formats.infer;

import static dev.basalt.formats.infer.TextFiles.as;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.collect.Iterables;
import dev.basalt.formats.model.FileFormat;
import dev.basalt.formats.spi.Field;
import dev.basalt.formats.spi.RowInput;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One table, saved in random combinations of the ways in which people save them. */
class SavedWaysTest {
    private static final long SEED = 20240229;
    private static final List<String> NAMES = List.of("id", "name", "amount", "day", "at", "paid");
    private static final List<String> PEOPLE =
            List.of("Åse", "Doe, Jo", "a;b", "say \"hi\"", "two\nlines", "NA", "007", "Li");

    private final Random random = new Random(SEED);

    @Test
    void everyCombinationGivesTheSameTable(@TempDir Path temp) {
        TextFiles files = new TextFiles(temp);
        for (int round = 0; round < 300; round++) {
            List<List<Object>> rows = table();
            boolean json = round % 4 == 0;
            String text = pick("", "\uFEFF") + (json ? json(rows) : csv(rows));
            RowInput input = files.open(
                    text.getBytes(UTF_8), as(json ? pick(FileFormat.JSON, FileFormat.JSONL) : FileFormat.CSV));
            assertEquals(NAMES, input.fields().stream().map(Field::name).toList(), text);
            assertEquals(rows, TextFiles.rows(input), text);
        }
    }

    /** The first row leaves no notation in doubt. */
    private List<List<Object>> table() {
        List<List<Object>> rows = new ArrayList<>();
        LocalDate last = LocalDate.of(2024, 12, 31);
        rows.add(List.of(0L, "Jo", new BigDecimal("1234567.50"), last, last.atTime(23, 59, 1), true));
        for (long id = 1, count = random.nextInt(2, 12); id < count; id++) {
            LocalDate day = last.minusDays(random.nextInt(20_000));
            Object[] row = {
                id,
                PEOPLE.get(random.nextInt(PEOPLE.size())),
                BigDecimal.valueOf(random.nextInt() >> random.nextInt(32), 2),
                day,
                day.atStartOfDay().plusSeconds(random.nextInt(86_400)),
                random.nextBoolean()
            };
            row[random.nextInt(2, row.length)] = null;
            rows.add(Arrays.asList(row));
        }
        return rows;
    }

    private Function<Object, String> spelling(String numberPattern, Locale numbers) {
        DecimalFormat amounts = new DecimalFormat(numberPattern, DecimalFormatSymbols.getInstance(numbers));
        String days = pick(
                "yyyy-MM-dd",
                "yyyy/M/d",
                "dd/MM/yyyy",
                "M/d/yyyy",
                "dd.MM.yyyy",
                "d MMM yyyy",
                "dd-MMM-yyyy",
                "MMMM d, yyyy",
                "EEE, d MMM yyyy");
        String times = days + pick(" HH:mm:ss", " H:mm:ss.SSS", " h:mm:ss a");
        String missing = pick("", "NA", "null", "#N/A", "None");
        UnaryOperator<String> letters =
                this.<UnaryOperator<String>>pick(Ascii::toUpperCase, Ascii::toLowerCase, text -> text);
        return value -> value instanceof String text
                ? text
                : letters.apply(
                        switch (value) {
                            case null -> missing;
                            case BigDecimal amount -> amounts.format(amount);
                            case LocalDate day ->
                                DateTimeFormatter.ofPattern(days, Locale.US).format(day);
                            case LocalDateTime time ->
                                DateTimeFormatter.ofPattern(times, Locale.US).format(time);
                            default -> value.toString();
                        });
    }

    private String csv(List<List<Object>> rows) {
        String delimiter = pick(",", ";", "\t", "|");
        String end = pick("\n", "\r\n");
        String numbers = pick("0.00", "#,##0.00");
        boolean commaIsDoubtful = delimiter.equals(",") && numbers.equals("0.00");
        Function<Object, String> spelling =
                spelling(numbers, commaIsDoubtful ? Locale.US : pick(Locale.US, Locale.GERMANY, Locale.FRANCE));
        boolean quoteAll = random.nextInt(4) == 0;
        String padding = pick("", delimiter.repeat(NAMES.size() - 1));
        StringBuilder text = new StringBuilder(
                pick("", "Payments" + padding + end, "Payments, 2024" + end + "All shops" + end + padding + end));
        for (List<?> row : Iterables.<List<?>>concat(List.of(NAMES), rows)) {
            text.append(row.stream()
                    .map(spelling)
                    .map(cell ->
                            (quoteAll || CharMatcher.anyOf("\"\n" + delimiter).matchesAnyOf(cell))
                                    ? '"' + cell.replace("\"", "\"\"") + '"'
                                    : cell)
                    .collect(Collectors.joining(delimiter, "", end)));
            text.append(random.nextInt(5) == 0 ? padding + end : "");
        }
        return text.toString();
    }

    private String json(List<List<Object>> rows) {
        Function<Object, String> spelling = spelling("0.00", Locale.US);
        String end = pick("\n", "\r\n", "\n\n");
        String inner = pick("", end + "  ");
        boolean array = random.nextBoolean();
        StringJoiner text = array ? new StringJoiner("," + end, "[", "]") : new StringJoiner(end);
        for (List<Object> row : rows) {
            StringJoiner object = new StringJoiner("," + inner, "{" + inner, "}");
            for (int i = 0; i < row.size(); i++) {
                Object value = row.get(i);
                String string =
                        '"' + spelling.apply(value).replace("\"", "\\\"").replace("\n", "\\n") + '"';
                object.add('"' + NAMES.get(i) + "\": "
                        + (value instanceof Number || value instanceof Boolean ? value.toString() : string));
            }
            text.add(object.toString());
        }
        return text.toString();
    }

    @SafeVarargs
    private <T> T pick(T... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
