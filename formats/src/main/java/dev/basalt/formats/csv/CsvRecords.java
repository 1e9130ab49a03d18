package dev.basalt.formats.csv;

import dev.basalt.formats.infer.Block;
import dev.basalt.formats.infer.Chunk;
import dev.basalt.formats.infer.RecordParser;

/** Puts the records below the header into a block. An empty cell is null unless it is quoted. */
final class CsvRecords extends CellHandler implements RecordParser {
    private final Block block;
    private final Layout layout;
    private final Quoting quoting;
    private final int width;
    private final int leastCells;
    private final boolean spaced;
    private final boolean quotesWords;
    /** One more than the place of the last cell that is not blank. */
    private int filled;

    private boolean nullMark;

    CsvRecords(Block block, Layout layout) {
        super(layout.delimiter());
        this.block = block;
        this.layout = layout;
        quoting = new Quoting(layout.delimiter());
        width = layout.width();
        leastCells = layout.leastCells();
        spaced = layout.isSpaced();
        quotesWords = layout.dialect().quotesWords();
    }

    @Override
    void cell(int index, char[] text, int from, int length, boolean quoted) {
        if (length == 0 && !quoted) {
            return;
        }
        if (quoted || text[from] <= ' ' || text[from] == '\\' || index >= width) {
            unusualCell(index, text, from, length, quoted);
        } else {
            filled = index + 1;
            block.set(index, text, from, length, false);
        }
    }

    private void unusualCell(int index, char[] text, int from, int length, boolean quoted) {
        int blanks = 0;
        while (blanks < length && (text[from + blanks] == ' ' || text[from + blanks] == '\t')) {
            blanks++;
        }
        if (blanks < length || (quoted && !quotesWords && index < width)) {
            filled = index + 1;
        }
        if (index >= width) {
            return;
        }
        if (quoted && !quotesWords && !block.quotesWords() && quoting.isNeedless(new String(text, from, length))) {
            block.noteQuotedWord();
        }
        nullMark |= index == 0 && !quoted && length == 2 && text[from] == '\\' && text[from + 1] == 'N';
        int padding = spaced && !quoted ? blanks : 0;
        if (padding < length || (quoted && index < layout.namedWidth())) {
            block.set(index, text, from + padding, length - padding, quoted);
        }
    }

    @Override
    void endRecord(Chunk chunk, int record, int size) {
        if (filled == 0) {
            block.dropRecord();
        } else {
            if (nullMark && filled == 1) {
                block.dropRecord();
            }
            if (filled > width || size < leastCells) {
                block.fail(layout.ragged(size));
            }
            block.endRecord(record);
        }
        filled = 0;
        nullMark = false;
    }
}
