package dev.basalt.scan;

import java.util.Map;

/**
 * What a column scan touched. Vectors are counted when their split has been read to its end.
 *
 * @param bytesByColumn for each column touched in a stripe file, the stored bytes of the chunks that were read from
 * @param rowBytes the keys and values of the rows that were read in row form
 * @param stripesRead stripes in which some vector was read
 * @param stripesSkipped stripes in the key range in which none was
 * @param vectorsRead stripe vectors, of up to 1,024 rows, that statistics and masks did not rule out
 * @param vectorsSkipped stripe vectors in the key range that they did
 */
public record ScanStats(
        Map<String, Long> bytesByColumn,
        long rowBytes,
        long stripesRead,
        long stripesSkipped,
        long vectorsRead,
        long vectorsSkipped) {
    public long bytesRead() {
        return rowBytes
                + bytesByColumn.values().stream().mapToLong(Long::longValue).sum();
    }
}
