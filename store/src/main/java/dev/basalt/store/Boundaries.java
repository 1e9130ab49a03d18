package dev.basalt.store;

import dev.basalt.columnar.StripeFile;
import dev.basalt.compaction.DataFile;
import dev.basalt.compaction.Run;
import dev.basalt.compaction.Slice;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** Where a table can be cut into key ranges that are scanned apart, so that no stripe is read twice. */
public final class Boundaries {
    /** How often a file of rows is cut: about as often as stripes are. */
    private static final int ROWS_APART = 64 << 10;

    private Boundaries() {}

    /** Ascending keys: the first of each stripe of the table's largest run. */
    public static List<byte[]> of(Engine engine, String table) {
        try (ReadPoint point = engine.pin(false)) {
            Run largest = point.view.catalog.require(table).tree().runs().stream()
                    .max(Comparator.comparingLong(Run::entries))
                    .orElse(Run.EMPTY);
            List<byte[]> keys = new ArrayList<>();
            for (Slice slice : largest.slices()) {
                starts(slice.file())
                        .mapToObj(slice.file().contents()::keyAt)
                        .filter(slice.bounds()::contains)
                        .forEach(keys::add);
            }
            return keys;
        }
    }

    private static IntStream starts(DataFile file) {
        return file.contents() instanceof StripeFile stripes
                ? IntStream.range(0, stripes.stripeCount()).map(stripes::stripeStart)
                : IntStream.range(0, Math.ceilDiv(file.info().entries(), ROWS_APART))
                        .map(part -> part * ROWS_APART);
    }
}
