package dev.basalt.formats.parquet;

import dev.basalt.core.row.Values;
import dev.basalt.formats.binary.BinaryInput;
import dev.basalt.formats.binary.SourceType;
import dev.basalt.formats.binary.ValueWriter;
import dev.basalt.scan.ByteStrings;
import dev.basalt.scan.ColumnVector;
import dev.hardwood.internal.reader.Page;
import java.io.IOException;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A place among the values of one leaf column. */
final class Leaf {
    private final Pages pages;
    private final SourceType source;

    private int at;
    private int size;
    private @Nullable ByteStrings checkedEntries;
    private boolean entriesAreValid;

    Leaf(Pages pages, SourceType source) {
        this.pages = pages;
        this.source = source;
    }

    SourceType source() {
        return source;
    }

    /** The entries left in the page in hand; 0 only at the column's end. */
    int available() throws IOException {
        if (at == size) {
            size = pages.next();
            at = 0;
        }
        return size - at;
    }

    private Page page() throws IOException {
        BinaryInput.check(available() > 0, "a column ends before the last row");
        return pages.decoded();
    }

    int definition() throws IOException {
        Page current = page();
        return current.definitionLevels() == null ? current.maxDefinitionLevel() : current.definitionLevels()[at];
    }

    /** Of the entry in hand; 0 when it starts a row, and at the end. */
    int repetition() throws IOException {
        return available() == 0 || page().repetitionLevels() == null ? 0 : page().repetitionLevels()[at];
    }

    void skip() throws IOException {
        page();
        at++;
    }

    /** Writes the entry in hand, which is not null. */
    void write(ValueWriter out) throws IOException {
        Page current = page();
        BinaryInput.check(!current.isNull(at), "the columns of a nested value disagree");
        switch (current) {
            case Page.BooleanPage p -> out.number(source, p.get(at) ? 1 : 0);
            case Page.IntPage p -> out.number(source, p.get(at));
            case Page.LongPage p -> out.number(source, p.get(at));
            case Page.FloatPage p -> out.number(source, Values.sortable(p.get(at)));
            case Page.DoublePage p -> out.number(source, Values.sortable(p.get(at)));
            case Page.ByteArrayPage p -> out.bytes(source, p.get(at), 0, p.get(at).length);
        }
        at++;
    }

    /** Fills the vector of a column that is not nested, with no more rows than are {@link #available()}. */
    void fill(ValueWriter out, int rows) throws IOException {
        CodedPage coded = pages.coded();
        if (coded == null) {
            copyDecoded(out, rows);
        } else {
            coded.fill(out.vector(), rows);
        }
        if (coded != null || !(page() instanceof Page.ByteArrayPage)) {
            if (takesCodes(source)) {
                useEntries(out, rows);
            } else {
                out.convert(source, rows);
            }
        }
        at += rows;
    }

    private void copyDecoded(ValueWriter out, int rows) throws IOException {
        Page current = page();
        ColumnVector vector = out.vector();
        long[] longs = vector.longs();
        if (current.definitionLevels() != null) {
            markNulls(current.definitionLevels(), at, rows, vector);
        }
        switch (current) {
            case Page.BooleanPage p -> copy(p.values(), at, longs, rows);
            case Page.IntPage p -> copy(p.values(), at, longs, rows);
            case Page.LongPage p -> System.arraycopy(p.values(), at, longs, 0, rows);
            case Page.FloatPage p -> copy(p.values(), at, longs, rows);
            case Page.DoublePage p -> copy(p.values(), at, longs, rows);
            case Page.ByteArrayPage p -> {
                for (int row = 0; row < rows; row++) {
                    if (!vector.isNull(row)) {
                        byte[] value = p.get(at + row);
                        out.at(out.column(), row).bytes(source, value, 0, value.length);
                    }
                }
            }
        }
    }

    /** Whether a dictionary's strings are the stored values as they are. */
    static boolean takesCodes(SourceType source) {
        return source.equals(SourceType.TEXT) || source.equals(SourceType.BYTES);
    }

    @SuppressWarnings("ReferenceEquality") // A dictionary is checked once.
    private void useEntries(ValueWriter out, int rows) {
        ByteStrings entries = pages.entries();
        if (entries != checkedEntries) {
            checkedEntries = entries;
            entriesAreValid = source.equals(SourceType.BYTES)
                    || IntStream.range(0, entries.count())
                            .allMatch(i -> com.google.common.base.Utf8.isWellFormed(
                                    entries.array(), entries.offset(i), entries.length(i)));
        }
        ColumnVector vector = out.vector();
        if (entriesAreValid && entries.count() > 0) {
            vector.useDictionary(entries);
            return;
        }
        // A row at a time, so that the refusal names the row.
        for (int row = 0; row < rows; row++) {
            if (!vector.isNull(row)) {
                int code = (int) vector.getLong(row);
                out.at(out.column(), row).bytes(source, entries.array(), entries.offset(code), entries.length(code));
            }
        }
    }

    private static void markNulls(int[] levels, int from, int rows, ColumnVector vector) {
        for (int row = 0; row < rows; row++) {
            if (levels[from + row] != 1) {
                vector.setNull(row);
            }
        }
    }

    private static void copy(boolean[] values, int from, long[] longs, int rows) {
        for (int row = 0; row < rows; row++) {
            longs[row] = values[from + row] ? 1 : 0;
        }
    }

    private static void copy(int[] values, int from, long[] longs, int rows) {
        for (int row = 0; row < rows; row++) {
            longs[row] = values[from + row];
        }
    }

    private static void copy(float[] values, int from, long[] longs, int rows) {
        for (int row = 0; row < rows; row++) {
            longs[row] = Values.sortable(values[from + row]);
        }
    }

    private static void copy(double[] values, int from, long[] longs, int rows) {
        for (int row = 0; row < rows; row++) {
            longs[row] = Values.sortable(values[from + row]);
        }
    }
}
