package dev.basalt.spark;

import dev.basalt.model.KeyRange;
import dev.basalt.scan.ColumnScan;
import dev.basalt.scan.ColumnSource;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * What a scan asks of each partition.
 *
 * @param fields the columns to read
 * @param summary if there is one, the partition gives it in place of its rows
 */
record Request(
        String table,
        StructType fields,
        List<Filter> filters,
        @Nullable Summary summary,
        long limit,
        boolean truncatesNanos)
        implements Serializable {
    StructType output() {
        return summary == null ? fields : summary.output(fields);
    }

    ColumnScan scan(ColumnSource source, KeyRange range) {
        Conditions conditions = new Conditions(source.schema().columns().stream()
                .map(dev.basalt.model.Column::name)
                .toList());
        return source.scanColumns(
                List.of(fields.fieldNames()),
                new dev.basalt.model.Filter.And(filters.stream()
                        .map(filter -> conditions.translate(filter).orElseThrow())
                        .toList()),
                range);
    }
}
