package dev.basalt.formats.csv;

import com.google.common.base.Verify;
import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import de.siegmar.fastcsv.reader.RecordType;
import dev.basalt.formats.infer.Chunk;
import dev.basalt.formats.infer.Cutter;
import java.io.Reader;
import java.util.Iterator;

/** Takes the cells of a chunk's records from FastCSV, in its own buffer. */
abstract class CellHandler extends CsvCallbackHandler<CellHandler> {
    private final Feed feed = new Feed();
    private final Iterator<CellHandler> parser;
    private Chunk chunk = new Chunk(0);
    private int record;
    private int cells;

    CellHandler(char delimiter) {
        parser = CsvReader.builder()
                .fieldSeparator(delimiter)
                .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                .maxBufferSize(2 * Cutter.MAX_RECORD_CHARACTERS)
                .build(this, feed)
                .iterator();
    }

    abstract void cell(int index, char[] text, int from, int length, boolean quoted);

    abstract void endRecord(Chunk from, int index, int size);

    /** The cutter has left no empty line and no wrong quote, so FastCSV finds the same records. */
    public final void parse(Chunk records) {
        chunk = records;
        feed.position = 0;
        for (record = 0; record < records.size(); record++) {
            parser.next();
        }
        Verify.verify(feed.position == records.start(records.size()), "the cutter and the parser disagree");
    }

    @Override
    protected final void beginRecord(long line) {
        cells = 0;
    }

    @Override
    protected final void addField(char[] buffer, int offset, int length, boolean quoted) {
        cell(cells++, buffer, offset, length, quoted);
    }

    @Override
    protected final CellHandler buildRecord() {
        endRecord(chunk, record, cells);
        return this;
    }

    @Override
    protected final void setComment(char[] buffer, int offset, int length) {
        throw new IllegalStateException("the reader is set to take no line for a comment");
    }

    @Override
    protected final void setEmpty() {
        throw new IllegalStateException("the cutter leaves no empty line");
    }

    @Override
    protected final RecordType getRecordType() {
        return RecordType.DATA;
    }

    @Override
    protected final int getFieldCount() {
        return cells;
    }

    /** The text of each chunk in turn, so that one parser and its buffer serve for all. */
    private final class Feed extends Reader {
        private int position;

        @Override
        public int read(char[] target, int offset, int length) {
            int count = Math.min(length, chunk.start(chunk.size()) - position);
            Verify.verify(count > 0, "the parser reads past the cutter's last record");
            System.arraycopy(chunk.text(), position, target, offset, count);
            position += count;
            return count;
        }

        @Override
        public void close() {}
    }
}
