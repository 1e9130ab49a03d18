package dev.basalt.formats.parquet;

import dev.basalt.formats.binary.BinaryInput;
import dev.hardwood.internal.thrift.ThriftCompactReader;
import java.io.IOException;
import java.nio.ByteBuffer;

/** Refuses a length that the remaining bytes cannot hold, before memory is taken for it. */
final class BoundedThrift extends ThriftCompactReader {
    private final int size;

    BoundedThrift(ByteBuffer bytes) {
        super(bytes);
        size = bytes.remaining();
    }

    @Override
    public byte[] readBinary() throws IOException {
        byte[] bytes = new byte[bounded(readVarint())];
        readBytes(bytes);
        return bytes;
    }

    @Override
    public CollectionHeader readListHeader() throws IOException {
        CollectionHeader header = super.readListHeader();
        bounded(header.size());
        return header;
    }

    private int bounded(long length) {
        BinaryInput.check(length >= 0 && length <= size - getBytesRead(), "its metadata has an impossible length");
        return (int) length;
    }
}
