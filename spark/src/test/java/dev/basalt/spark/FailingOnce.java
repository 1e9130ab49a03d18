package dev.basalt.spark;

import java.io.IOException;
import java.lang.reflect.Proxy;
import java.util.Map;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableProvider;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.connector.write.BatchWrite;
import org.apache.spark.sql.connector.write.DataWriter;
import org.apache.spark.sql.connector.write.DataWriterFactory;
import org.apache.spark.sql.connector.write.Write;
import org.apache.spark.sql.connector.write.WriteBuilder;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** The Basalt source, except that the first attempt at the second task fails after writing some rows. */
public final class FailingOnce implements TableProvider {
    private final TableProvider source = new BasaltSource();

    @Override
    public StructType inferSchema(CaseInsensitiveStringMap options) {
        return source.inferSchema(options);
    }

    @Override
    public Table getTable(StructType schema, Transform[] partitioning, Map<String, String> properties) {
        return (Table) wrap(source.getTable(schema, partitioning, properties));
    }

    @Override
    public boolean supportsExternalMetadata() {
        return true;
    }

    /** Follows the chain from a table to the factory of its writers. */
    private static Object wrap(Object step) {
        if (step instanceof DataWriterFactory factory) {
            return (DataWriterFactory) (partition, attempt) -> {
                DataWriter<InternalRow> writer = factory.createWriter(partition, attempt);
                return partition == 1 && TaskContext.get().attemptNumber() == 0 ? new Failing(writer) : writer;
            };
        }
        if (!(step instanceof Table
                || step instanceof WriteBuilder
                || step instanceof Write
                || step instanceof BatchWrite)) {
            return step;
        }
        return Proxy.newProxyInstance(
                FailingOnce.class.getClassLoader(),
                step.getClass().getInterfaces(),
                (_, method, arguments) -> wrap(method.invoke(step, arguments)));
    }

    private static final class Failing implements DataWriter<InternalRow> {
        private final DataWriter<InternalRow> writer;
        private int rows;

        Failing(DataWriter<InternalRow> writer) {
            this.writer = writer;
        }

        @Override
        public void write(InternalRow row) throws IOException {
            if (++rows == 2000) {
                throw new IOException("a planted failure");
            }
            writer.write(row);
        }

        @Override
        public WriterCommitMessage commit() throws IOException {
            return writer.commit();
        }

        /** As if its executor had died. */
        @Override
        public void abort() {}

        @Override
        public void close() {}
    }
}
