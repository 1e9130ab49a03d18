package dev.basalt.spark;

import com.google.common.base.Suppliers;
import dev.basalt.Basalt;
import dev.basalt.model.KeyRange;
import dev.basalt.model.NotFoundException;
import dev.basalt.model.Schema;
import dev.basalt.store.Boundaries;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * One store's part of a table, as the driver found it when it planned the scan.
 *
 * @param boundaries the first key of each stripe
 */
record Shard(Supplier<Frozen> state, Schema schema, long rows, List<byte[]> boundaries) {
    static Shard plan(Path store, SourceOptions options, StructType fields) {
        String tag = options.asOf();
        Supplier<Frozen> state = tag == null
                ? Checkpoints.of(store, options.checkpointHome(store))
                : Suppliers.ofInstance(new Frozen(store.toString(), tag, System.currentTimeMillis()));
        try (Basalt db = state.get().open()) {
            if (!db.tables().contains(options.table())) {
                throw new NotFoundException(store + " has no table " + options.table());
            }
            Schema schema = Stores.table(db, options.table()).schema();
            for (StructField field : fields.fields()) {
                SparkTypes.checkReadable(field, schema, store);
            }
            return new Shard(
                    state,
                    schema,
                    Stores.estimateRows(db, options.table()),
                    Boundaries.of(db.engine(), options.table()));
        }
    }

    /** Ranges of about this many stripes, which together hold every key. */
    List<KeyRange> ranges(int stripes) {
        int count = Math.ceilDiv(boundaries.size(), stripes);
        List<KeyRange> ranges = new ArrayList<>();
        byte[] start = {};
        for (int part = 1; part < count; part++) {
            byte[] end = boundaries.get((int) ((long) part * boundaries.size() / count));
            ranges.add(KeyRange.between(start, end));
            start = end;
        }
        ranges.add(KeyRange.from(start));
        return ranges;
    }
}
