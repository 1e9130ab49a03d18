package dev.basalt.spark;

import dev.basalt.Basalt;
import java.time.InstantSource;
import java.util.Map;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableProvider;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.sources.DataSourceRegister;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** The data source named {@code basalt}. */
public final class BasaltSource implements TableProvider, DataSourceRegister {
    @Override
    public String shortName() {
        return "basalt";
    }

    @Override
    public StructType inferSchema(CaseInsensitiveStringMap given) {
        SourceOptions options = new SourceOptions(given);
        try (Basalt db =
                Stores.read(Stores.matching(options.paths()).getFirst(), options.asOf(), InstantSource.system())) {
            return SparkTypes.of(Stores.table(db, options.table()).schema());
        }
    }

    @Override
    public Table getTable(StructType schema, Transform[] partitioning, Map<String, String> properties) {
        if (partitioning.length > 0) {
            throw new IllegalArgumentException(
                    "a Basalt table is partitioned by its key: use the options key and shards");
        }
        return new BasaltTable(schema, new SourceOptions(new CaseInsensitiveStringMap(properties)));
    }

    /** A table that is being written takes its columns from the DataFrame. */
    @Override
    public boolean supportsExternalMetadata() {
        return true;
    }
}
