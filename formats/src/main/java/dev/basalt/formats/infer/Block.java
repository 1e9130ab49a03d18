package dev.basalt.formats.infer;

import dev.basalt.core.io.ByteWriter;
import dev.basalt.formats.spi.InputFile;
import dev.basalt.model.Column;
import dev.basalt.model.ColumnType;
import dev.basalt.scan.ColumnBatch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The cells of one chunk, which a format's parser fills record by record. It is reused for chunk after chunk. */
public final class Block {
    private final InputFile file;
    private final Dialect dialect;
    /** Empty unless the file is being read again: see {@link TextInput#read}. */
    private final Map<String, Character> marks;

    private final char[][] nulls;
    private final Chunk chunk = new Chunk(ColumnBatch.CAPACITY);
    private final List<String> names = new ArrayList<>();
    private final Map<String, Integer> places = new HashMap<>();
    private final List<GivenType> givenTypes = new ArrayList<>();
    private final List<Profile> profiles = new ArrayList<>();
    private final long[] lines = new long[ColumnBatch.CAPACITY];
    private final ByteWriter packed = new ByteWriter();
    private final Profiler profiler;
    private CellColumn[] columns = new CellColumn[0];
    private int rows;
    /** The number of columns before the record in hand. */
    private int settledWidth;

    private @Nullable String fault;
    private boolean quotesWords;

    Block(InputFile file, Dialect dialect, Map<String, Character> marks) {
        this.marks = marks;
        this.file = file;
        this.dialect = dialect;
        nulls = file.options().nulls().stream().map(String::toCharArray).toArray(char[][]::new);
        profiler = new Profiler(dialect);
        for (Dialect.Heading heading : dialect.columns()) {
            column(heading.name());
        }
        settledWidth = names.size();
    }

    /** The place of the column of this name, which is added if it is new. */
    public int column(String name) {
        Integer known = places.get(name);
        if (known != null) {
            return known;
        }
        int place = names.size();
        Survey.checkWidth(file, place + 1);
        if (place == columns.length) {
            columns = Arrays.copyOf(columns, Math.max(8, 2 * place));
        }
        if (columns[place] == null) {
            columns[place] = new CellColumn();
        }
        columns[place].clear();
        names.add(name);
        places.put(name, place);
        ColumnType type = GivenType.of(file, name);
        if (type != null && type.kind() != ColumnType.Kind.TEXT) {
            givenTypes.add(new GivenType(place, new Column(1, name, type, true), file.options(), dialect));
        }
        return place;
    }

    /** Sets a cell of the record in hand. Those that are not set are null. */
    public void set(int column, char[] text, int from, int length, boolean quoted) {
        if ((nulls.length == 0 || !isNull(text, from, from + length))
                && !columns[column].set(rows, text, from, length, quoted)) {
            failAsNotText();
        }
    }

    /** Sets a cell that is text whatever it looks like. */
    public void setVerbatim(int column, char[] text, int from, int length) {
        if (!isNull(text, from, from + length)
                && !columns[column].setText(rows, text, from, length, CellColumn.VERBATIM, true)) {
            failAsNotText();
        }
    }

    /** Sets a cell to a well-formed JSON array or object. */
    public void setNested(int column, char[] text, int from, int length) {
        if (!columns[column].setText(rows, text, from, length, CellColumn.NESTED, false)) {
            failAsNotText();
        }
    }

    private boolean isNull(char[] text, int from, int to) {
        int start = from;
        int end = to;
        while (start < end && text[start] == ' ') {
            start++;
        }
        while (end > start && text[end - 1] == ' ') {
            end--;
        }
        for (char[] word : nulls) {
            if (Arrays.equals(word, 0, word.length, text, start, end)
                    || (word.length == to - from && Arrays.equals(word, 0, word.length, text, from, to))) {
                return true;
            }
        }
        return false;
    }

    public void failAsNotText() {
        fail(Cutter.notText(file.options().encoding()));
    }

    /** Makes the record in hand a bad one. The first reason stands. */
    public void fail(String reason) {
        fault = fault == null ? reason : fault;
    }

    /** Records that the writer quoted a word that needed no quotes. */
    public void noteQuotedWord() {
        quotesWords = true;
    }

    public boolean quotesWords() {
        return quotesWords;
    }

    /** Keeps the record in hand as a row, unless it is bad. */
    public void endRecord(int record) {
        for (int i = 0; fault == null && i < givenTypes.size(); i++) {
            GivenType given = givenTypes.get(i);
            fault = given.misfit(columns[given.place()], rows, chunk.line(record));
        }
        if (!marks.isEmpty()) {
            if (fault != null) {
                // The first reading has reported it.
                dropRecord();
                return;
            }
            checkMarks();
        }
        if (fault == null) {
            lines[rows++] = chunk.line(record);
            settledWidth = names.size();
        } else {
            chunk.addFault(chunk.line(record), fault, chunk.record(record));
            dropRecord();
        }
    }

    private void checkMarks() {
        for (int i = 0; fault == null && i < givenTypes.size(); i++) {
            GivenType given = givenTypes.get(i);
            Character mark = marks.get(names.get(given.place()));
            fault = mark == null ? null : given.misfitWith(mark, columns[given.place()], rows);
        }
    }

    /** Forgets the record in hand, and any columns that only it had. */
    public void dropRecord() {
        fault = null;
        narrowTo(settledWidth);
        for (int i = 0; i < settledWidth; i++) {
            columns[i].setNull(rows);
        }
    }

    private void narrowTo(int width) {
        while (names.size() > width) {
            places.remove(names.removeLast());
        }
        while (!givenTypes.isEmpty() && givenTypes.getLast().place() >= width) {
            givenTypes.removeLast();
        }
        settledWidth = width;
    }

    /** Parses, profiles and packs the chunk, given the profiles of the file's first. */
    void read(RecordParser parser, Map<String, Profile> opening) {
        rows = 0;
        narrowTo(dialect.columns().size());
        for (int i = 0; i < names.size(); i++) {
            columns[i].clear();
        }
        if (!marks.isEmpty()) {
            chunk.faults().clear();
        }
        parser.parse(chunk);
        profiles.clear();
        packed.clear();
        Spool.packLines(packed, lines, rows);
        for (int i = 0; i < names.size(); i++) {
            profiles.add(profiler.profile(columns[i], rows, lines, opening.get(names.get(i))));
            columns[i].writeTo(packed, rows);
        }
        givenTypes.forEach(given -> given.addTo(profiles.get(given.place())));
    }

    Chunk chunk() {
        return chunk;
    }

    int rows() {
        return rows;
    }

    List<String> names() {
        return names;
    }

    List<Profile> profiles() {
        return profiles;
    }

    ByteWriter packed() {
        return packed;
    }
}
