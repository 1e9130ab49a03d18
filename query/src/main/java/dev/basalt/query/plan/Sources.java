package dev.basalt.query.plan;

import dev.basalt.core.row.Cells;
import dev.basalt.core.row.Decimals;
import dev.basalt.model.Column;
import dev.basalt.model.ColumnType;
import dev.basalt.model.Filter;
import dev.basalt.scan.ColumnBatch;
import dev.basalt.scan.ColumnScan;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The pipelines at the leaves of a plan, and the one that joins several end to end. */
final class Sources {
    /** A batch of rows from elsewhere starts this small, for a reader that wants only the first few. */
    private static final int FIRST_BATCH_ROWS = 16;

    private static final int BATCH_BYTES = 8 << 20;

    private Sources() {}

    static Pipeline of(ColumnScan scan) {
        return splits(
                scan.splitCount(),
                () -> (index, hints) -> hints.isEmpty()
                        ? scan.split(index)
                        : scan.split(
                                index,
                                new Filter.And(hints.stream()
                                        .map(hint -> hint.test()
                                                .apply(scan.columns()
                                                        .get(hint.column())
                                                        .name()))
                                        .toList())));
    }

    static Pipeline splits(int count, Supplier<Pipeline.Reader> readers) {
        return new Pipeline() {
            @Override
            public int splitCount() {
                return count;
            }

            @Override
            public Reader reader() {
                return readers.get();
            }
        };
    }

    static Pipeline of(Iterator<@Nullable Object[]> rows, List<ColumnType> types) {
        List<Column> columns =
                types.stream().map(type -> new Column(1, "value", type, true)).toList();
        ColumnBatch batch = ColumnBatch.of(types);
        Cells cell = new Cells(1);
        return Pipeline.of(() -> {
            int most = Math.clamp(2L * batch.size(), FIRST_BATCH_ROWS, ColumnBatch.CAPACITY);
            batch.clear();
            int size = 0;
            for (long bytes = 0; size < most && bytes < BATCH_BYTES && rows.hasNext(); size++) {
                @Nullable Object[] row = rows.next();
                for (int i = 0; i < columns.size(); i++) {
                    if (row[i] instanceof BigDecimal number && types.get(i).equals(ColumnType.DECIMAL)) {
                        // A result may have more digits than a table's column holds.
                        byte[] encoded = Decimals.encode(number);
                        cell.setBytes(0, encoded, 0, encoded.length);
                    } else {
                        cell.set(0, columns.get(i), row[i]);
                    }
                    batch.column(i).set(size, cell, 0);
                    bytes += cell.isNull(0) || types.get(i).isStoredAsLong() ? 0 : cell.length(0);
                }
            }
            batch.setSize(size);
            return size == 0 ? null : batch;
        });
    }

    static Pipeline concat(List<Pipeline> inputs) {
        int total = inputs.stream().mapToInt(Pipeline::splitCount).sum();
        return new Pipeline() {
            @Override
            public int splitCount() {
                return total;
            }

            @Override
            public boolean allowsHelpers() {
                return inputs.stream().allMatch(Pipeline::allowsHelpers);
            }

            @Override
            public Reader reader() {
                Map<Integer, Reader> readers = new HashMap<>();
                return (index, hints) -> {
                    int input = 0;
                    int within = index;
                    while (within >= inputs.get(input).splitCount()) {
                        within -= inputs.get(input++).splitCount();
                    }
                    return readers.computeIfAbsent(input, at -> inputs.get(at).reader())
                            .split(within, hints);
                };
            }
        };
    }
}
