package dev.basalt.core.filter;

import dev.basalt.model.Schema;
import dev.basalt.scan.ScanStats;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;

/** Gathers {@link ScanStats} from every thread of a scan. */
public final class ScanCounters {
    /** The id under which stripe files count their hidden expiry column. */
    public static final int EXPIRY_COLUMN_ID = 0;

    private final Map<Integer, Long> bytesByColumnId = new ConcurrentHashMap<>();
    private final LongAdder rowBytes = new LongAdder();
    private final LongAdder stripesRead = new LongAdder();
    private final LongAdder stripesSkipped = new LongAdder();
    private final LongAdder vectorsRead = new LongAdder();
    private final LongAdder vectorsSkipped = new LongAdder();

    public void addColumnBytes(int columnId, long bytes) {
        bytesByColumnId.merge(columnId, bytes, Long::sum);
    }

    public void addRowBytes(long bytes) {
        rowBytes.add(bytes);
    }

    public void addStripe(boolean read) {
        (read ? stripesRead : stripesSkipped).increment();
    }

    public void addVectors(int read, int skipped) {
        vectorsRead.add(read);
        vectorsSkipped.add(skipped);
    }

    public ScanStats stats(Schema schema) {
        return stats(new ScanNames(schema));
    }

    public ScanStats stats(ScanNames names) {
        Map<String, Long> byName = new TreeMap<>();
        bytesByColumnId.forEach((id, bytes) -> byName.put(
                id == EXPIRY_COLUMN_ID ? "(expiry)" : names.column(id).name(), bytes));
        return new ScanStats(
                Collections.unmodifiableMap(byName),
                rowBytes.sum(),
                stripesRead.sum(),
                stripesSkipped.sum(),
                vectorsRead.sum(),
                vectorsSkipped.sum());
    }
}
