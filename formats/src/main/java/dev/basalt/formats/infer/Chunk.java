package dev.basalt.formats.infer;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Some whole records of a file, each followed by a line feed, and the bad records that lay among them. */
public final class Chunk {
    private static final int FULL_CHARACTERS = 1 << 20;

    /** A record that cannot be read. */
    public record Fault(long line, String reason, String text) {}

    private final int[] starts;
    private final long[] lines;
    private final List<Fault> faults = new ArrayList<>();
    private char[] text = new char[4096];
    private int length;
    private int size;
    private int faultCharacters;

    public Chunk(int records) {
        starts = new int[records + 1];
        lines = new long[records];
    }

    void clear() {
        length = 0;
        size = 0;
        faultCharacters = 0;
        faults.clear();
    }

    boolean isFull() {
        return size + faults.size() >= lines.length || length + faultCharacters >= FULL_CHARACTERS;
    }

    /** Adds to the record in hand. */
    public void append(char[] source, int from, int to) {
        int needed = length + to - from + 1;
        if (needed > text.length) {
            text = Arrays.copyOf(text, Math.max(needed, Math.min(2 * text.length, needed + FULL_CHARACTERS)));
        }
        System.arraycopy(source, from, text, length, to - from);
        length += to - from;
    }

    void endRecord(long line) {
        text[length++] = '\n';
        lines[size++] = line;
        starts[size] = length;
    }

    /** Forgets the record in hand. */
    public void dropRecord() {
        length = starts[size];
    }

    void addFault(long line, String reason, String record) {
        faults.add(new Fault(line, reason, record));
        faultCharacters += record.length();
    }

    /** The number of records, the cutter's faults aside. */
    public int size() {
        return size;
    }

    public char[] text() {
        return text;
    }

    /** Where a record starts, or for {@link #size()} where the text ends. */
    public int start(int record) {
        return starts[record];
    }

    public long line(int record) {
        return lines[record];
    }

    public String record(int record) {
        return new String(text, starts[record], starts[record + 1] - starts[record] - 1);
    }

    public List<Fault> faults() {
        return faults;
    }
}
