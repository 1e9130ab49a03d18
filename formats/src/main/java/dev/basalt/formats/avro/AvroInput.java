package dev.basalt.formats.avro;

import static java.util.Objects.requireNonNull;

import dev.basalt.formats.binary.BinaryInput;
import dev.basalt.formats.binary.ValueWriter;
import dev.basalt.formats.spi.Field;
import dev.basalt.formats.spi.InputFile;
import dev.basalt.formats.spi.RowInput;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.jspecify.annotations.Nullable;

/** Reads an Avro container file. A record's fields are the columns; any other schema makes one, named value. */
public final class AvroInput extends BinaryInput {
    /** Holds a column's name where Avro's rules for names do not allow it. */
    static final String NAME_KEY = "basalt.name";

    private final List<Decoders.Step> columns = new ArrayList<>();
    private @Nullable InputStream stream;
    private @Nullable DataFileStream<Object> container;
    private @Nullable Blocks blocks;
    private @Nullable BinaryDecoder block;
    private long rowsLeft;

    private AvroInput(InputFile file) {
        super(file, "Avro");
    }

    public static RowInput open(InputFile file) {
        return new AvroInput(file).started();
    }

    @Override
    protected List<Field> start(MemorySegment bytes) throws IOException {
        checkMagic(bytes, DataFileConstants.MAGIC);
        for (Blocks all = new Blocks(bytes); all.hasNext(); ) {
            all.next();
        }
        blocks = new Blocks(bytes);
        stream = file.open();
        container = new DataFileStream<>(stream, new GenericDatumReader<>());
        Schema schema = container.getSchema();
        Decoders decoders = new Decoders();
        if (schema.getType() != Schema.Type.RECORD) {
            return List.of(column("value", decoders.of(schema)));
        }
        List<Field> fields = new ArrayList<>();
        for (Schema.Field field : schema.getFields()) {
            fields.add(column(
                    Objects.requireNonNullElse(field.getProp(NAME_KEY), field.name()), decoders.of(field.schema())));
        }
        return fields;
    }

    private Field column(String name, Decoders.Decoder decoder) {
        columns.add(decoder.step());
        return new Field(name, decoder.type());
    }

    @Override
    protected int fill(ValueWriter out) throws IOException {
        int rows = 0;
        for (; !isFull(rows) && (rowsLeft > 0 || nextBlock()); rows++, rowsLeft--) {
            for (int column = 0; column < columns.size(); column++) {
                columns.get(column).read(requireNonNull(block), out.at(column, rows));
            }
        }
        return rows;
    }

    private boolean nextBlock() throws IOException {
        check(block == null || block.isEnd(), "a block goes on after its last row");
        while (requireNonNull(blocks).hasNext()) {
            rowsLeft = blocks.next();
            check(requireNonNull(container).hasNext() == (rowsLeft > 0), "a block cannot be decompressed");
            if (rowsLeft > 0) {
                block = decoder(container.nextBlock());
                return true;
            }
        }
        return false;
    }

    @SuppressWarnings("ByteBufferBackingArray") // Avro's blocks are on the heap, and the offset is added.
    private BinaryDecoder decoder(ByteBuffer bytes) {
        return DecoderFactory.get()
                .binaryDecoder(bytes.array(), bytes.arrayOffset() + bytes.position(), bytes.remaining(), block);
    }

    @Override
    public double progress() {
        return requireNonNull(blocks).progress();
    }

    @Override
    protected void release() throws IOException {
        if (stream != null) {
            stream.close();
        }
    }
}
