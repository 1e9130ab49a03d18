package dev.basalt.report;

import dev.basalt.model.ColumnType;
import dev.basalt.model.Schema;
import dev.basalt.model.TableOptions;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * How a table, or one file, lies on disk.
 *
 * @param schema empty for a byte table
 * @param memtableKeys keys written since the last flush
 * @param ranges newest run first and the base last, each in key order
 * @param columns what lies in stripes, largest first
 */
public record TableReport(
        String name,
        Optional<Schema> schema,
        TableOptions options,
        long memtableKeys,
        List<Range> ranges,
        List<ColumnSize> columns,
        List<IndexSize> indexes) {

    /**
     * The keys that one file holds for one run.
     *
     * @param run 0 for the base, and higher for newer runs
     * @param cold whether the file is stripes rather than rows
     * @param firstKey a value for each key column, or one byte array; empty if the file holds only range deletes
     * @param entries values and tombstones, some of which newer runs may override
     */
    public record Range(
            String file,
            int run,
            boolean cold,
            List<Object> firstKey,
            List<Object> lastKey,
            long entries,
            long bytes) {}

    /**
     * One column, summed over stripe files.
     *
     * @param chunksByEncoding how many of its chunks use each encoding
     * @param rawBytes its size with no encoding: the type's natural width, or the length of each string
     * @param paths if its JSON documents are split: each path, the {@code (shapes)} and the {@code (rest)}, largest
     *     first. They are part of {@code storedBytes}. A path whose type differs between stripes is listed for each.
     */
    public record ColumnSize(
            String name,
            ColumnType type,
            Map<String, Integer> chunksByEncoding,
            long storedBytes,
            long rawBytes,
            List<ColumnSize> paths) {
        public double ratio() {
            return (double) rawBytes / Math.max(1, storedBytes);
        }
    }

    /**
     * One secondary index.
     *
     * @param entries about one for each row, and one for each earlier value that has not been reclaimed
     * @param bytes on disk
     */
    public record IndexSize(IndexInfo index, long entries, long bytes) {}
}
