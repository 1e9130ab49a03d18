package dev.basalt.cli.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.basalt.model.ColumnType;
import java.nio.charset.Charset;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the user says about a file. A null leaves the matter to the file's content.
 *
 * @param skipLines lines above the header
 * @param nulls texts that stand for null in every column
 * @param padShortRows whether a row may lack its last cells, which are then null
 * @param types the columns whose type is not to be inferred
 */
public record CsvOptions(
        Charset encoding,
        @Nullable Character delimiter,
        int skipLines,
        @Nullable Boolean header,
        Set<String> nulls,
        boolean padShortRows,
        @Nullable DecimalMark decimalMark,
        @Nullable DateOrder dateOrder,
        Map<String, ColumnType> types) {

    /** What stands before a number's fraction. */
    public enum DecimalMark {
        POINT,
        COMMA
    }

    /** The order of day, month and year in a date like 04/05/2024. */
    public enum DateOrder {
        DMY,
        MDY
    }

    public static CsvOptions withNulls(String... nulls) {
        return new CsvOptions(UTF_8, null, 0, null, Set.of(nulls), false, null, null, Map.of());
    }
}
