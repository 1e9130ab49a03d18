package dev.basalt.spark;

import java.io.Serial;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.read.Batch;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.connector.read.Statistics;
import org.apache.spark.sql.connector.read.SupportsReportStatistics;
import org.apache.spark.sql.types.StructType;

/** A planned scan. Equal scans of one query read the same states, so Spark may run them once. */
record BasaltScan(List<Shard> shards, Request request) implements Scan, Batch, SupportsReportStatistics {
    /** About four million rows, which take long enough to be worth a task. */
    private static final int MAX_STRIPES = 64;

    @Override
    public StructType readSchema() {
        return request.output();
    }

    @Override
    public String description() {
        return "Basalt " + request.table() + ", stores: " + shards.size() + ", filters: " + request.filters()
                + (request.summary() == null ? "" : ", summarised")
                + (request.limit() == Long.MAX_VALUE ? "" : ", limit: " + request.limit());
    }

    @Override
    public ColumnarSupportMode columnarSupportMode() {
        return ColumnarSupportMode.SUPPORTED;
    }

    @Override
    public Statistics estimateStatistics() {
        long rows = shards.stream()
                .mapToLong(shard -> Math.min(shard.rows(), request.limit()))
                .sum();
        return new Size(OptionalLong.of(rows * (Long.BYTES + readSchema().defaultSize())), OptionalLong.of(rows));
    }

    private record Size(OptionalLong sizeInBytes, OptionalLong numRows) implements Statistics {}

    @Override
    public Batch toBatch() {
        return this;
    }

    @Override
    public InputPartition[] planInputPartitions() {
        long stripes =
                shards.stream().mapToLong(shard -> shard.boundaries().size()).sum();
        int cores = SparkSession.active().sparkContext().defaultParallelism();
        int each = Math.clamp(Math.ceilDiv(stripes, cores), 1, MAX_STRIPES);
        return IntStream.range(0, shards.size())
                .boxed()
                .flatMap(shard -> shards.get(shard).ranges(each).stream().map(range -> new Partition(shard, range)))
                .toArray(InputPartition[]::new);
    }

    @Override
    public PartitionReaderFactory createReaderFactory() {
        return new OnDriver(this);
    }

    /** Spark serialises it for each stage that it starts, which is the only sign that a plan is being run again. */
    private record OnDriver(BasaltScan scan) implements PartitionReaderFactory {
        private Readers readers() {
            return new Readers(
                    scan.shards.stream().map(shard -> shard.state().get()).toList(), scan.request);
        }

        @Serial
        private Object writeReplace() {
            return readers();
        }

        @Override
        public PartitionReader<InternalRow> createReader(InputPartition partition) {
            return readers().createReader(partition);
        }
    }
}
