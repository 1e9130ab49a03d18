package dev.basalt.formats.arrow;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import dev.basalt.formats.binary.BinaryInput;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.arrow.flatbuf.BodyCompression;
import org.apache.arrow.flatbuf.Buffer;
import org.apache.arrow.flatbuf.CompressionType;
import org.apache.arrow.flatbuf.FieldNode;
import org.apache.arrow.flatbuf.MetadataVersion;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorInputStream;

/** The buffers of one record batch, handed out in the order of its fields. */
final class Body {
    private static final long NOT_COMPRESSED = -1;

    private final RecordBatch batch;
    private final MemorySegment bytes;
    private final short version;
    private final ByteOrder order;
    private final Map<Long, List<Array>> dictionaries;
    private int nodes;
    private int buffers;
    private int views;

    /** A dictionary is its first batch and the additions to it. */
    Body(RecordBatch batch, MemorySegment bytes, short version, ByteOrder order, Map<Long, List<Array>> dictionaries) {
        this.batch = batch;
        this.bytes = bytes;
        this.version = version;
        this.order = order;
        this.dictionaries = dictionaries;
    }

    List<Array> columns(List<Shape> shapes) throws IOException {
        List<Array> columns = arrays(shapes);
        BinaryInput.check(
                nodes == batch.nodesLength()
                        && buffers == batch.buffersLength()
                        && batch.length() >= 0
                        && columns.stream().allMatch(column -> column.length() == batch.length()),
                "a batch does not match its schema");
        return columns;
    }

    private List<Array> arrays(List<Shape> shapes) throws IOException {
        List<Array> arrays = new ArrayList<>();
        for (Shape shape : shapes) {
            arrays.add(array(shape));
        }
        return arrays;
    }

    private Array array(Shape shape) throws IOException {
        FieldNode node = batch.nodes(Objects.checkIndex(nodes++, batch.nodesLength()));
        Shape.Layout layout = shape.layout();
        boolean hasValidity = layout.isUnion()
                ? version < MetadataVersion.V5
                : layout != Shape.Layout.NULL && layout != Shape.Layout.RUNS;
        MemorySegment validity = hasValidity ? buffer() : null;
        long count = layout.buffers + (layout == Shape.Layout.VIEW ? batch.variadicBufferCounts(views++) : 0);
        List<MemorySegment> data = new ArrayList<>();
        while (data.size() < count) {
            data.add(buffer());
        }
        List<Array> children = layout == Shape.Layout.DICTIONARY
                ? dictionaries.getOrDefault(shape.ids().getFirst(), List.of())
                : arrays(shape.children());
        return new Array(shape, node.length(), node.nullCount() == 0 ? null : validity, data, children, order);
    }

    private MemorySegment buffer() throws IOException {
        Buffer buffer = batch.buffers(Objects.checkIndex(buffers++, batch.buffersLength()));
        MemorySegment stored = bytes.asSlice(buffer.offset(), buffer.length());
        BodyCompression compression = batch.compression();
        if (compression == null || stored.byteSize() == 0) {
            return stored;
        }
        long size = stored.get(Array.LONG, 0);
        MemorySegment packed = stored.asSlice(Long.BYTES);
        if (size == NOT_COMPRESSED) {
            return packed;
        }
        InputStream raw = new ByteArrayInputStream(packed.toArray(ValueLayout.JAVA_BYTE));
        // As a stream, so that memory is taken for the bytes that come, and not for the size that is claimed.
        try (InputStream in = compression.codec() == CompressionType.ZSTD
                ? new ZstdInputStreamNoFinalizer(raw)
                : new FramedLZ4CompressorInputStream(raw)) {
            byte[] plain = in.readNBytes(Math.toIntExact(size));
            BinaryInput.check(plain.length == size, "a buffer has the wrong size");
            return MemorySegment.ofArray(plain);
        }
    }
}
