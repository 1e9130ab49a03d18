package dev.basalt.cli;

import dev.basalt.formats.model.ReadOptions;
import dev.basalt.formats.text.ValueText;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say how a text file is written. */
final class TextFlags {
    @Option(
            names = "--null",
            paramLabel = "TEXT",
            description = "Read this text as null in every column. May be repeated.")
    List<String> nulls = new ArrayList<>();

    @Option(
            names = "--type",
            paramLabel = "COLUMN=TYPE",
            description = "Set a column's type, such as zip=text or price=decimal(10,2). May be repeated.")
    Map<String, String> types = new LinkedHashMap<>();

    @Option(names = "--encoding", paramLabel = "NAME", description = "The file's encoding. The default is UTF-8.")
    String encoding = "UTF-8";

    @Option(
            names = "--delimiter",
            paramLabel = "CHAR",
            description = "One character, or tab. Commas, semicolons, tabs and bars are found without it.")
    @Nullable
    String delimiter;

    @Option(names = "--skip", paramLabel = "N", description = "Pass over this many lines above the header.")
    @Nullable
    Integer skipLines;

    @Option(names = "--header", negatable = true, description = "Whether the first line names the columns.")
    @Nullable
    Boolean header;

    @Option(names = "--pad-short-rows", description = "Read the cells that a row lacks at its end as null.")
    boolean padShortRows;

    @Option(names = "--decimal-mark", paramLabel = "point|comma", description = "Settles numbers like 1,234.")
    ReadOptions.@Nullable DecimalMark decimalMark;

    @Option(names = "--date-order", paramLabel = "dmy|mdy", description = "Settles dates like 04/05/2024.")
    ReadOptions.@Nullable DateOrder dateOrder;

    ReadOptions.Builder options() {
        if (skipLines != null && skipLines < 0) {
            throw new Failure("--skip cannot be negative");
        }
        Charset charset = Charset.forName(encoding, null);
        if (charset == null) {
            throw new Failure(
                    "there is no encoding " + encoding + "; usual ones are UTF-8, UTF-16, windows-1252 and ISO-8859-1");
        }
        ReadOptions.Builder options = ReadOptions.builder()
                .encoding(charset)
                .nulls(nulls.toArray(String[]::new))
                .delimiter(delimiter(delimiter))
                .skipLines(skipLines)
                .header(header)
                .padShortRows(padShortRows)
                .decimalMark(decimalMark)
                .dateOrder(dateOrder);
        types.forEach((column, type) -> options.type(column, ValueText.parseType(type)));
        return options;
    }

    static @Nullable Character delimiter(@Nullable String delimiter) {
        return switch (delimiter) {
            case null -> null;
            case "tab", "\\t" -> '\t';
            case String one when one.length() == 1 && !"\"\r\n".contains(one) -> one.charAt(0);
            default ->
                throw new Failure(
                        "--delimiter needs the word tab, or one character that is not a quote or a line break");
        };
    }
}
