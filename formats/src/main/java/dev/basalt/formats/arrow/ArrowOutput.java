package dev.basalt.formats.arrow;

import dev.basalt.formats.spi.Field;
import dev.basalt.formats.spi.RowOutput;
import dev.basalt.model.FormatException;
import dev.basalt.scan.ColumnBatch;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.WritableByteChannel;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorLoader;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowFileWriter;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.ipc.ArrowWriter;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;

/** Writes Arrow IPC, uncompressed, so that readers can map it. */
public final class ArrowOutput implements RowOutput {
    private final RecordBatches batches;
    private final BufferAllocator allocator;
    private final VectorSchemaRoot root;
    /** Never closed, as that would end an unfinished file and close the caller's stream. */
    private final ArrowWriter writer;

    private ArrowOutput(OutputStream out, List<Field> fields, boolean isStream) {
        checkJvm();
        batches = new RecordBatches(fields);
        allocator = new RootAllocator();
        root = VectorSchemaRoot.create(batches.schema(), allocator);
        WritableByteChannel channel = Channels.newChannel(out);
        writer = isStream ? new ArrowStreamWriter(root, null, channel) : new ArrowFileWriter(root, null, channel);
    }

    /** The file form, also called Feather. */
    public static RowOutput file(OutputStream out, List<Field> fields) {
        return new ArrowOutput(out, fields, false);
    }

    public static RowOutput stream(OutputStream out, List<Field> fields) {
        return new ArrowOutput(out, fields, true);
    }

    /** Arrow itself would fail in a class's initialiser, and for the rest of the process. */
    private static void checkJvm() {
        if (!ByteBuffer.class.getModule().isOpen("java.nio", BufferAllocator.class.getModule())) {
            throw new FormatException(
                    "writing Arrow needs the JVM flag --add-opens=java.base/java.nio=ALL-UNNAMED", null);
        }
    }

    @Override
    public void write(ColumnBatch batch) throws IOException {
        if (batches.add(batch)) {
            flush();
        }
    }

    private void flush() throws IOException {
        try (ArrowRecordBatch batch = batches.take(allocator)) {
            new VectorLoader(root).load(batch);
        }
        writer.writeBatch();
    }

    @Override
    public void finish() throws IOException {
        if (!batches.isEmpty()) {
            flush();
        }
        writer.end();
    }

    @Override
    public void close() {
        root.close();
        allocator.close();
    }
}
