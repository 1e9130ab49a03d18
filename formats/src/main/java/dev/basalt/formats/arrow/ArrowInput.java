package dev.basalt.formats.arrow;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import dev.basalt.formats.binary.BinaryInput;
import dev.basalt.formats.binary.ValueWriter;
import dev.basalt.formats.spi.Field;
import dev.basalt.formats.spi.InputFile;
import dev.basalt.formats.spi.RowInput;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.stream.IntStream;
import org.apache.arrow.flatbuf.DictionaryBatch;
import org.apache.arrow.flatbuf.Footer;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.flatbuf.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Reads Arrow IPC, in the file form or the stream form.
 *
 * <p>Arrow's library parses the messages, and values are taken from the mapped file where they lie. Its vectors are not
 * used, because they take big-endian data for little-endian, and 32-bit and 64-bit decimals for 128-bit ones.
 */
public final class ArrowInput extends BinaryInput {
    private static final byte[] MAGIC = "ARROW1".getBytes(US_ASCII);
    private static final int CONTINUATION = -1;

    private final List<Shape> shapes = new ArrayList<>();
    private final Map<Long, List<Array>> dictionaries = new HashMap<>();
    private MemorySegment bytes = MemorySegment.NULL;
    private Shape.@Nullable Parser parser;
    /** Where the file form's footer says that the messages are; null for a stream. */
    private @Nullable Queue<Long> blocks;

    private long position;
    private List<Array> columns = List.of();
    private long batchStart;
    private long batchRows;
    private long taken;

    private ArrowInput(InputFile file) {
        super(file, "Arrow IPC");
    }

    public static RowInput open(InputFile file) {
        return new ArrowInput(file).started();
    }

    @Override
    protected List<Field> start(MemorySegment mapped) {
        bytes = mapped;
        Schema schema = matches(bytes, 0, MAGIC) ? startFile() : startStream();
        parser = new Shape.Parser(schema);
        for (int i = 0; i < schema.fieldsLength(); i++) {
            shapes.add(parser.parse(schema.fields(i), 0));
        }
        return shapes.stream()
                .map(shape -> new Field(shape.name(), shape.type()))
                .toList();
    }

    private Schema startFile() {
        long tail = bytes.byteSize() - MAGIC.length - Integer.BYTES;
        check(tail > MAGIC.length && matches(bytes, tail + Integer.BYTES, MAGIC), "its footer is missing");
        int length = bytes.get(Array.INT, tail);
        Footer footer =
                Footer.getRootAsFooter(bytes.asSlice(tail - length, length).asByteBuffer());
        blocks = new ArrayDeque<>();
        for (int i = 0; i < footer.dictionariesLength(); i++) {
            blocks.add(footer.dictionaries(i).offset());
        }
        for (int i = 0; i < footer.recordBatchesLength(); i++) {
            blocks.add(footer.recordBatches(i).offset());
        }
        return footer.schema();
    }

    private Schema startStream() {
        boolean isMarked = bytes.byteSize() >= Integer.BYTES && bytes.get(Array.INT, 0) == CONTINUATION;
        try {
            Message first = requireNonNull(message());
            check(first.headerType() == MessageHeader.Schema, "it does not begin with a schema");
            return (Schema) first.header(new Schema());
        } catch (RuntimeException e) {
            // Old streams begin with a bare length, so only parsing can tell them from other files.
            throw isMarked ? e : wrongFormat();
        }
    }

    /** Reads the message at the position, and moves to its body. Null for the end marker. */
    private @Nullable Message message() {
        int length = nextInt();
        length = length == CONTINUATION ? nextInt() : length;
        ByteBuffer metadata = bytes.asSlice(position, length).asByteBuffer();
        position += length;
        return length == 0 ? null : Message.getRootAsMessage(metadata);
    }

    private int nextInt() {
        position += Integer.BYTES;
        return bytes.get(Array.INT, position - Integer.BYTES);
    }

    private @Nullable Message nextMessage() {
        if (blocks != null) {
            if (blocks.isEmpty()) {
                return null;
            }
            position = blocks.remove();
            return requireNonNull(message());
        }
        if (position == bytes.byteSize()) {
            file.note("The stream has no end marker. Arrow allows that, but the stream may have been cut short.");
            return null;
        }
        Message message = message();
        check(message != null || position == bytes.byteSize(), "more follows the end of its stream");
        return message;
    }

    private boolean nextBatch() throws IOException {
        for (Message message = nextMessage(); message != null; message = nextMessage()) {
            MemorySegment body = bytes.asSlice(position, message.bodyLength());
            batchStart = position;
            position += body.byteSize();
            if (message.headerType() == MessageHeader.RecordBatch) {
                RecordBatch batch = (RecordBatch) message.header(new RecordBatch());
                columns = body(message, batch, body).columns(shapes);
                batchRows = batch.length();
                taken = 0;
                return true;
            }
            check(message.headerType() == MessageHeader.DictionaryBatch, "a message is neither rows nor a dictionary");
            DictionaryBatch batch = (DictionaryBatch) message.header(new DictionaryBatch());
            Shape shape = requireNonNull(requireNonNull(parser).dictionaries.get(batch.id()));
            List<Array> parts =
                    new ArrayList<>(batch.isDelta() ? dictionaries.getOrDefault(batch.id(), List.of()) : List.of());
            parts.addAll(body(message, batch.data(), body).columns(List.of(shape)));
            dictionaries.put(batch.id(), parts);
        }
        return false;
    }

    private Body body(Message message, RecordBatch batch, MemorySegment body) {
        return new Body(batch, body, message.version(), requireNonNull(parser).order(), dictionaries);
    }

    @Override
    protected int fill(ValueWriter out) throws IOException {
        while (taken == batchRows) {
            if (!nextBatch()) {
                return 0;
            }
        }
        int[] others = IntStream.range(0, columns.size())
                .filter(i -> !columns.get(i).isNumbers())
                .toArray();
        int rows = 0;
        for (; rows < batchRows - taken && !isFull(rows); rows++) {
            for (int column : others) {
                columns.get(column).write(taken + rows, out.at(column, rows));
            }
        }
        for (int column = 0; column < columns.size(); column++) {
            if (columns.get(column).isNumbers()) {
                columns.get(column).fill(taken, rows, out.at(column, 0));
            }
        }
        taken += rows;
        return rows;
    }

    @Override
    public double progress() {
        return (batchStart + (position - batchStart) * ((double) taken / Math.max(1, batchRows))) / file.size();
    }
}
