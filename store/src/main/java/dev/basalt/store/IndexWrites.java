package dev.basalt.store;

import dev.basalt.core.Mutation;
import dev.basalt.core.io.ByteWriter;
import dev.basalt.core.row.Cells;
import dev.basalt.core.row.RowFormat;
import dev.basalt.model.KeyRange;
import dev.basalt.model.Limits;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What indexes add to a batch. */
final class IndexWrites {
    private IndexWrites() {}

    /** The batch with each write followed by its entries; the same list if it touches no indexed table. */
    static List<Mutation> expand(Catalog catalog, List<Mutation> batch) {
        if (catalog.indexes().isEmpty()) {
            return batch;
        }
        int first = 0;
        while (first < batch.size()
                && catalog.indexesOf(batch.get(first).table()).isEmpty()) {
            first++;
        }
        if (first == batch.size()) {
            return batch;
        }
        List<Mutation> expanded = new ArrayList<>(2 * batch.size());
        ByteWriter scratch = new ByteWriter(64);
        long bytes = 0;
        for (Mutation mutation : batch) {
            expanded.add(mutation);
            addEntries(catalog.indexesOf(mutation.table()), mutation, scratch, expanded);
        }
        for (Mutation mutation : expanded) {
            bytes += PendingWrites.weight(mutation);
        }
        Limits.check(bytes, Limits.BATCH_BYTES, "bytes in a batch and its index entries");
        return expanded;
    }

    private static void addEntries(
            List<SecondaryIndex> indexes, Mutation mutation, ByteWriter scratch, List<Mutation> out) {
        if (mutation instanceof Mutation.Put put && !indexes.isEmpty()) {
            RowFormat format = indexes.getFirst().table().format();
            Cells row = format.current().newCells();
            format.read(put.key(), put.key().length, put.value(), put.value().length, row);
            for (SecondaryIndex index : indexes) {
                out.add(index.codec().entry(index.id(), row, put.key(), put.key().length, scratch));
            }
        } else if (mutation instanceof Mutation.DeleteRange delete
                && delete.range().equals(KeyRange.all())) {
            indexes.forEach(index -> out.add(new Mutation.DeleteRange(index.id(), KeyRange.all())));
        }
    }

    /** Whether an expanded batch adds to an index that must stay unique. */
    static boolean needsCheck(Catalog catalog, List<Mutation> expanded) {
        for (Mutation mutation : expanded) {
            if (enforced(catalog, mutation) != null) {
                return true;
            }
        }
        return false;
    }

    private static @Nullable SecondaryIndex enforced(Catalog catalog, Mutation mutation) {
        SecondaryIndex index = catalog.findIndex(mutation.table());
        return index != null && index.definition().isEnforced() && mutation instanceof Mutation.Put ? index : null;
    }

    /** Throws if an entry of the batch, whose writes the point already shows, has the values of another row's. */
    static void checkUnique(ReadPoint after, List<Mutation> expanded) {
        for (Mutation mutation : expanded) {
            SecondaryIndex index = enforced(after.view.catalog, mutation);
            if (index != null && mutation instanceof Mutation.Put entry && !IndexCodec.hasNull(entry.value())) {
                KeyRange alike = KeyRange.prefix(Arrays.copyOf(entry.key(), IndexCodec.valuesLength(entry.value())));
                if (Uniqueness.check(after, index, alike) >= IndexSweeper.NOTABLE_STALE) {
                    after.engine.sweeper.request(index.id(), alike);
                }
            }
        }
    }
}
