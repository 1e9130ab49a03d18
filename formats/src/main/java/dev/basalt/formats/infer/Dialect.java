package dev.basalt.formats.infer;

import java.util.List;

/**
 * What a format says about its cells.
 *
 * @param json whether a cell with no quotes is a JSON literal, and one with quotes a JSON string
 * @param delimiter what parts the cells, which tells what a comma or point in a number may mean; 0 for JSON
 * @param columns those that are known before the first record
 * @param quotesWords whether the header shows a writer that quotes all text, whatever it looks like
 * @param headerLine the line that was taken for a header with nothing to say that it is one, or 0
 */
public record Dialect(boolean json, char delimiter, List<Heading> columns, boolean quotesWords, long headerLine) {
    public static final Dialect JSON = new Dialect(true, '\0', List.of(), true, 0);

    /**
     * A column's name.
     *
     * @param written what the header has for it
     * @param spare whether the column has no name, and is to be dropped unless it has a value
     */
    public record Heading(String name, String written, boolean quoted, boolean spare) {}
}
