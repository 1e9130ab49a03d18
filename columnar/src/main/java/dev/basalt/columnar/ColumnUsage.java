package dev.basalt.columnar;

import dev.basalt.model.ColumnType;
import java.util.List;
import java.util.Map;

/**
 * The room that one column takes in one file.
 *
 * @param columnId {@link dev.basalt.core.filter.ScanCounters#EXPIRY_COLUMN_ID} for expiry, listed only if a row expires
 * @param chunksByEncoding how many of its chunks use each encoding, by name
 * @param rawBytes the natural width of the values that are not null: 1 for a boolean, 4 for an int, float or date, 8 for
 *     other numbers, and the bytes of strings
 * @param parts those of every stripe whose documents are split; {@code storedBytes} counts them too
 */
public record ColumnUsage(
        int columnId, Map<String, Integer> chunksByEncoding, long storedBytes, long rawBytes, List<Part> parts) {
    /**
     * One chunk of split documents.
     *
     * @param name a JSON path, {@code (shapes)} or {@code (rest)}
     * @param type what suits its values: JSON for a path that mixes types
     */
    public record Part(String name, ColumnType type, String encoding, long storedBytes, long rawBytes) {}
}
