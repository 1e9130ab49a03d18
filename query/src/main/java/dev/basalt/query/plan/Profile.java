package dev.basalt.query.plan;

import dev.basalt.scan.ColumnScan;
import dev.basalt.scan.ScanStats;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** What one operator has done so far. */
public final class Profile {
    final LongAdder rows = new LongAdder();

    @Nullable
    ColumnScan scan;

    Profile() {}

    /** The rows that it has given. */
    public long rows() {
        return rows.sum();
    }

    /** For a {@link Plan.Scan}, what it has touched. */
    public Optional<ScanStats> scanStats() {
        return Optional.ofNullable(scan).map(ColumnScan::stats);
    }
}
