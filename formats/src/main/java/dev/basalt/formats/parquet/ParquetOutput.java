package dev.basalt.formats.parquet;

import com.google.common.base.Throwables;
import com.google.common.io.CountingOutputStream;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.basalt.core.io.ByteWriter;
import dev.basalt.formats.binary.FileTypes;
import dev.basalt.formats.spi.Field;
import dev.basalt.formats.spi.RowOutput;
import dev.basalt.model.ColumnType;
import dev.basalt.scan.ColumnBatch;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TypeDefinedOrder;
import org.apache.parquet.format.Util;

/**
 * Writes a Parquet file. While one row group is gathered, other threads encode the one before it.
 *
 * <p>It uses parquet-java's encoders and metadata, and not its {@code ParquetWriter}, which takes a value at a time on
 * one thread and is compiled against Hadoop.
 */
public final class ParquetOutput implements RowOutput {
    private static final int GROUP_ROWS = 1 << 17;
    private static final int GROUP_BYTES = 24 << 20;
    private static final int MAX_THREADS = 8;

    private final CountingOutputStream out;
    private final List<Field> fields;
    private final List<String> names;
    private final List<RowGroup> groups = new ArrayList<>();
    private final List<Future<ChunkEncoder.Encoded>> encoding = new ArrayList<>();
    private final Queue<ChunkEncoder> idleEncoders = new ConcurrentLinkedQueue<>();
    private final ExecutorService threads = Executors.newFixedThreadPool(
            Math.min(MAX_THREADS, Runtime.getRuntime().availableProcessors()),
            Thread.ofPlatform().daemon().name("basalt-parquet-", 0).factory());
    private List<ChunkValues> gathered;
    private List<ChunkValues> spare;

    private ParquetOutput(OutputStream out, List<Field> fields) {
        this.out = new CountingOutputStream(out);
        this.fields = fields;
        names = FileTypes.names(fields);
        gathered = fields.stream().map(ChunkValues::new).toList();
        spare = fields.stream().map(ChunkValues::new).toList();
    }

    public static RowOutput open(OutputStream out, List<Field> fields) throws IOException {
        ParquetOutput output = new ParquetOutput(out, fields);
        output.out.write(ParquetInput.MAGIC);
        return output;
    }

    @Override
    public void write(ColumnBatch batch) throws IOException {
        long bytes = 0;
        for (int i = 0; i < gathered.size(); i++) {
            gathered.get(i).add(batch.column(i), batch.size());
            bytes += gathered.get(i).bytes();
        }
        if (gathered.getFirst().rows > GROUP_ROWS - ColumnBatch.CAPACITY || bytes >= GROUP_BYTES) {
            endGroup();
        }
    }

    /** Waits for the group before, starts on the one that was gathered, and writes the first meanwhile. */
    private void endGroup() throws IOException {
        List<ChunkEncoder.Encoded> ready = new ArrayList<>();
        for (Future<ChunkEncoder.Encoded> chunk : encoding) {
            ready.add(await(chunk));
        }
        encoding.clear();
        List<ChunkValues> full = gathered;
        for (int i = 0; i < full.size() && full.getFirst().rows > 0; i++) {
            int column = i;
            encoding.add(threads.submit(() -> encode(full.get(column), names.get(column))));
        }
        gathered = spare;
        spare = full;
        gathered.forEach(ChunkValues::clear);
        if (!ready.isEmpty()) {
            writeGroup(ready);
        }
    }

    private ChunkEncoder.Encoded encode(ChunkValues chunk, String name) throws IOException {
        ChunkEncoder encoder = Objects.requireNonNullElseGet(idleEncoders.poll(), ChunkEncoder::new);
        try {
            return encoder.encode(chunk, name);
        } finally {
            idleEncoders.add(encoder);
        }
    }

    private static ChunkEncoder.Encoded await(Future<ChunkEncoder.Encoded> chunk) throws IOException {
        try {
            return Uninterruptibles.getUninterruptibly(chunk);
        } catch (ExecutionException e) {
            Throwables.throwIfUnchecked(Objects.requireNonNull(e.getCause()));
            throw new IOException(e.getCause());
        }
    }

    private void writeGroup(List<ChunkEncoder.Encoded> chunks) throws IOException {
        RowGroup group = new RowGroup(
                        new ArrayList<>(), 0, chunks.getFirst().metadata().getNum_values())
                .setFile_offset(out.getCount());
        for (ChunkEncoder.Encoded chunk : chunks) {
            ColumnMetaData metadata = chunk.metadata();
            metadata.setData_page_offset(out.getCount() + metadata.getData_page_offset());
            if (metadata.isSetDictionary_page_offset()) {
                metadata.setDictionary_page_offset(out.getCount());
            }
            group.addToColumns(new ColumnChunk(0).setMeta_data(metadata));
            group.setTotal_byte_size(group.getTotal_byte_size() + metadata.getTotal_uncompressed_size());
            chunk.pages().writeTo(out);
        }
        groups.add(group.setTotal_compressed_size(out.getCount() - group.getFile_offset()));
    }

    @Override
    public void finish() throws IOException {
        endGroup();
        endGroup();
        FileMetaData footer = new FileMetaData(
                        1,
                        new ArrayList<>(),
                        groups.stream().mapToLong(RowGroup::getNum_rows).sum(),
                        groups)
                .setCreated_by("basalt version 0.1.0");
        footer.addToSchema(new SchemaElement("basalt").setNum_children(fields.size()));
        for (int i = 0; i < fields.size(); i++) {
            footer.addToSchema(WrittenTypes.element(names.get(i), fields.get(i).type()));
            footer.addToColumn_orders(ColumnOrder.TYPE_ORDER(new TypeDefinedOrder()));
            if (fields.get(i).type().equals(ColumnType.DECIMAL)) {
                footer.addToKey_value_metadata(
                        new KeyValue(ParquetInput.typeKey(names.get(i))).setValue(FileTypes.DECIMAL_MARK));
            }
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        Util.writeFileMetaData(footer, bytes);
        bytes.writeTo(out);
        out.write(
                new ByteWriter().fixedInt(bytes.size()).raw(ParquetInput.MAGIC).toArray());
    }

    @Override
    public void close() {
        threads.close();
        idleEncoders.forEach(ChunkEncoder::close);
        idleEncoders.clear();
    }
}
