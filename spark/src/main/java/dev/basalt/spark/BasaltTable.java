package dev.basalt.spark;

import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.connector.catalog.Column;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.catalog.SupportsWrite;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.WriteBuilder;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** One table, in all the stores that a path names. */
record BasaltTable(StructType fields, SourceOptions options) implements SupportsRead, SupportsWrite {
    @Override
    public String name() {
        return options.table();
    }

    @Override
    public Column[] columns() {
        return Stream.of(fields.fields())
                .map(field -> Column.create(
                        field.name(),
                        field.dataType(),
                        true,
                        null,
                        field.metadata().json()))
                .toArray(Column[]::new);
    }

    @Override
    public Set<TableCapability> capabilities() {
        return Set.of(TableCapability.BATCH_READ, TableCapability.BATCH_WRITE, TableCapability.TRUNCATE);
    }

    @Override
    public ScanBuilder newScanBuilder(CaseInsensitiveStringMap ignored) {
        return new Pushdown(fields, options);
    }

    @Override
    public WriteBuilder newWriteBuilder(LogicalWriteInfo info) {
        return new BasaltWrite.Builder(info.schema(), options, false);
    }
}
