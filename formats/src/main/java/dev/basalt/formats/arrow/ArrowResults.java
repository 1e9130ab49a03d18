package dev.basalt.formats.arrow;

import dev.basalt.formats.spi.Field;
import dev.basalt.scan.ColumnBatch;
import dev.basalt.scan.QueryBatches;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * Query results as Arrow's {@link ArrowReader}. Rows are worked out as its batches are loaded. Closing the reader frees
 * its vectors and leaves the result open.
 */
public final class ArrowResults {
    private ArrowResults() {}

    /** For a {@code dev.basalt.sql.Result} of which nothing has been read. */
    public static ArrowReader reader(QueryBatches result, BufferAllocator allocator) {
        return new Batches(result, allocator);
    }

    /** For a result set of Basalt's driver, of which nothing has been read. A pool may have wrapped it. */
    public static ArrowReader reader(ResultSet result, BufferAllocator allocator) throws SQLException {
        return reader(result.unwrap(QueryBatches.class), allocator);
    }

    private static final class Batches extends ArrowReader {
        private final QueryBatches result;
        private final RecordBatches batches;
        private long bytesRead;

        Batches(QueryBatches result, BufferAllocator allocator) {
            super(allocator);
            this.result = result;
            batches = new RecordBatches(com.google.common.collect.Streams.zip(
                            result.columnNames().stream(), result.columnTypes().stream(), Field::new)
                    .toList());
        }

        @Override
        public boolean loadNextBatch() throws IOException {
            prepareLoadNextBatch();
            ColumnBatch next = result.nextBatch();
            while (next != null && !batches.add(next)) {
                next = result.nextBatch();
            }
            if (batches.isEmpty()) {
                return false;
            }
            ArrowRecordBatch batch = batches.take(allocator);
            bytesRead += batch.computeBodyLength();
            loadRecordBatch(batch);
            return true;
        }

        @Override
        public long bytesRead() {
            return bytesRead;
        }

        @Override
        protected void closeReadSource() {}

        @Override
        protected Schema readSchema() {
            return batches.schema();
        }
    }
}
