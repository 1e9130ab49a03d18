package dev.basalt.spark;

import dev.basalt.Basalt;
import dev.basalt.scan.BatchCursor;
import dev.basalt.scan.ColumnBatch;
import dev.basalt.scan.ColumnScan;
import dev.basalt.scan.ColumnSource;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** What an executor needs to read any partition of a scan. */
record Readers(List<Frozen> states, Request request) implements PartitionReaderFactory {
    @Override
    public boolean supportColumnarReads(InputPartition partition) {
        return true;
    }

    @Override
    public PartitionReader<InternalRow> createReader(InputPartition partition) {
        throw new UnsupportedOperationException("Basalt gives columnar batches only");
    }

    @Override
    public PartitionReader<ColumnarBatch> createColumnarReader(InputPartition given) {
        Partition partition = (Partition) given;
        Frozen state = states.get(partition.shard);
        Basalt db = state.open();
        try {
            ColumnSource table = Stores.table(db, request.table());
            for (StructField field : request.fields().fields()) {
                SparkTypes.checkReadable(field, table.schema(), state.directory());
            }
            return new Reader(db, request.scan(table, partition.range()), request);
        } catch (RuntimeException e) {
            db.close();
            throw e;
        }
    }

    private static final class Reader implements PartitionReader<ColumnarBatch> {
        private final Basalt db;
        private final ColumnScan scan;
        private final BatchCursor batches;
        private final SparkVector[] vectors;
        private final ColumnarBatch batch;
        private long wanted;

        Reader(Basalt db, ColumnScan scan, Request request) {
            this.db = db;
            this.scan = scan;
            this.batches = request.summary() == null
                    ? scan.batches()
                    : request.summary().of(scan);
            this.vectors = Stream.of(request.output().fields())
                    .map(field -> new SparkVector(field, request.truncatesNanos()))
                    .toArray(SparkVector[]::new);
            this.batch = new ColumnarBatch(vectors);
            this.wanted = request.limit();
        }

        @Override
        public boolean next() {
            ColumnBatch rows = wanted > 0 ? batches.next() : null;
            if (rows == null) {
                return false;
            }
            batch.setNumRows((int) Math.min(wanted, rows.size()));
            wanted -= batch.numRows();
            for (int i = 0; i < vectors.length; i++) {
                vectors[i].show(rows.column(i), batch.numRows());
            }
            return true;
        }

        @Override
        public ColumnarBatch get() {
            return batch;
        }

        @Override
        public void close() {
            try (db) {
                scan.close();
            }
        }
    }
}
