package dev.basalt.spark;

import java.nio.file.Path;
import org.apache.spark.sql.catalyst.util.QuotingUtils;
import org.apache.spark.sql.connector.distributions.Distribution;
import org.apache.spark.sql.connector.distributions.Distributions;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.connector.expressions.SortDirection;
import org.apache.spark.sql.connector.expressions.SortOrder;
import org.apache.spark.sql.connector.write.BatchWrite;
import org.apache.spark.sql.connector.write.RequiresDistributionAndOrdering;
import org.apache.spark.sql.connector.write.SupportsTruncate;
import org.apache.spark.sql.connector.write.Write;
import org.apache.spark.sql.connector.write.WriteBuilder;
import org.apache.spark.sql.types.StructType;

/** Has Spark sort a DataFrame by key, in ranges, so that each task's files overlap no other's. */
record BasaltWrite(Target target, Path path, int shards, boolean replace)
        implements Write, RequiresDistributionAndOrdering {
    record Builder(StructType fields, SourceOptions options, boolean replace) implements SupportsTruncate {
        @Override
        public WriteBuilder truncate() {
            return new Builder(fields, options, true);
        }

        @Override
        public Write build() {
            Target target = new Target(options.table(), fields, options.key());
            // What is wrong with the columns shows now, not in every task.
            var _ = target.schema();
            return new BasaltWrite(target, Stores.local(options.paths().getFirst()), options.shards(), replace);
        }
    }

    @Override
    public Distribution requiredDistribution() {
        return Distributions.ordered(requiredOrdering());
    }

    @Override
    public int requiredNumPartitions() {
        return shards;
    }

    @Override
    public SortOrder[] requiredOrdering() {
        return target.order().stream()
                .map(name -> Expressions.sort(
                        Expressions.column(QuotingUtils.quoteIdentifier(name)), SortDirection.ASCENDING))
                .toArray(SortOrder[]::new);
    }

    @Override
    public BatchWrite toBatch() {
        return new Commit(this);
    }
}
