package dev.basalt.formats.csv;

import com.google.common.base.Verify;
import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import de.siegmar.fastcsv.reader.RecordType;
import dev.basalt.formats.infer.Chunk;
import dev.basalt.formats.infer.Cutter;
import java.io.CharArrayReader;

/** Takes the cells of a chunk's records from FastCSV, in its own buffer. */
abstract class CellHandler extends CsvCallbackHandler<CellHandler> {
    private final CsvReader.CsvReaderBuilder reader;
    private Chunk chunk = new Chunk(0);
    private int record;
    private int cells;

    CellHandler(char delimiter) {
        reader = CsvReader.builder()
                .fieldSeparator(delimiter)
                .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                .maxBufferSize(2 * Cutter.MAX_RECORD_CHARACTERS);
    }

    abstract void cell(int index, char[] text, int from, int length, boolean quoted);

    abstract void endRecord(Chunk from, int index, int size);

    /** The cutter has left no empty line and no wrong quote, so FastCSV finds the same records. */
    public final void parse(Chunk records) {
        chunk = records;
        record = 0;
        for (CellHandler _ :
                reader.build(this, new CharArrayReader(records.text(), 0, records.start(records.size())))) {
            record++;
        }
        Verify.verify(record == records.size(), "the cutter and the parser disagree on the records");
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
}
