package dev.basalt.spark;

import dev.basalt.model.ColumnType;
import dev.basalt.query.group.Aggregation;
import dev.basalt.query.group.Measure;
import dev.basalt.query.rows.QueryMemory;
import dev.basalt.scan.BatchCursor;
import dev.basalt.scan.ColumnBatch;
import dev.basalt.scan.ColumnScan;
import dev.basalt.scan.Outline;
import java.io.Serializable;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Counts and extremes by group, worked out beside the data. Spark combines those of all partitions. */
record Summary(List<Integer> keys, List<Part> parts) implements Serializable {
    /** Spark can spill, so it is given the groups before they take much memory. A group may then come twice. */
    private static final int MAX_GROUPS = 64 << 10;

    /** A {@link Measure} that can be sent. */
    record Part(Measure.Kind kind, int column) implements Serializable {}

    StructType output(StructType read) {
        StructType output = new StructType();
        for (int key : keys) {
            output = output.add(read.fields()[key]);
        }
        for (Part part : parts) {
            String column = part.column == Measure.ROWS ? "*" : read.fields()[part.column].name();
            output = output.add(
                    part.kind.name().toLowerCase(Locale.ROOT) + "(" + column + ")",
                    part.kind == Measure.Kind.COUNT ? DataTypes.LongType : read.fields()[part.column].dataType());
        }
        return output;
    }

    BatchCursor of(ColumnScan scan) {
        return new Groups(scan);
    }

    private final class Groups implements BatchCursor {
        private final ColumnScan scan;
        private final List<ColumnType> types;
        private final List<Measure> measures = parts.stream()
                .map(part -> new Measure(part.kind, part.column, false))
                .toList();
        private final ColumnBatch batch;
        private Aggregation groups;
        private int nextSplit;
        private int nextGroup;

        Groups(ColumnScan scan) {
            this.scan = scan;
            this.types =
                    scan.columns().stream().map(dev.basalt.model.Column::type).toList();
            this.batch = ColumnBatch.of(Stream.concat(
                            keys.stream().map(types::get), measures.stream().map(measure -> measure.type(types)))
                    .toList());
            this.groups = gather();
        }

        private Aggregation gather() {
            Aggregation gathered = new Aggregation(types, keys, measures, QueryMemory.unaccounted());
            while (nextSplit < scan.splitCount() && gathered.groupCount() < MAX_GROUPS) {
                BatchCursor split = scan.split(nextSplit++);
                Outline outline = Aggregation.takesOutlines(keys, measures) ? split.outline() : null;
                if (outline != null) {
                    gathered.add(outline);
                } else {
                    for (ColumnBatch rows = split.next(); rows != null; rows = split.next()) {
                        gathered.add(rows);
                    }
                }
            }
            gathered.finish();
            return gathered;
        }

        @Override
        public @Nullable ColumnBatch next() {
            while (nextGroup == groups.groupCount()) {
                if (nextSplit == scan.splitCount()) {
                    return null;
                }
                groups = gather();
                nextGroup = 0;
            }
            groups.read(nextGroup, Math.min(ColumnBatch.CAPACITY, groups.groupCount() - nextGroup), batch);
            nextGroup += batch.size();
            return batch;
        }
    }
}
