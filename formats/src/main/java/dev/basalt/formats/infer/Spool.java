package dev.basalt.formats.infer;

import dev.basalt.core.io.ByteWriter;
import dev.basalt.formats.spi.InputFile;
import dev.basalt.model.FormatException;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Blocks of cells in a scratch file, where they wait for their columns' types. */
final class Spool implements AutoCloseable {
    @SuppressWarnings("ArrayRecordComponent") // Entries are never compared.
    private record Entry(long offset, int length, long firstRow, int rows, int[] columns) {}

    private final InputFile file;
    private final FileChannel channel;
    private final List<Entry> entries = new ArrayList<>();
    private ByteBuffer buffer = ByteBuffer.allocate(0);
    private long length;
    private long rows;

    Spool(InputFile file) {
        this.file = file;
        try {
            channel = file.openScratch();
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /** A block starts with its rows' lines, or with only the first if they follow one another. */
    static void packLines(ByteWriter out, long[] lines, int rows) {
        int count = rows > 0 && lines[rows - 1] - lines[0] == rows - 1 ? 1 : rows;
        out.fixedInt(count);
        for (int i = 0; i < count; i++) {
            out.fixedLong(lines[i]);
        }
    }

    /** Takes the block's cells, whose columns are at these places among the file's. */
    void add(Block block, int[] columns) {
        ByteBuffer bytes =
                ByteBuffer.wrap(block.packed().array(), 0, block.packed().length());
        boolean same =
                !entries.isEmpty() && Arrays.equals(columns, entries.getLast().columns());
        entries.add(new Entry(
                length,
                bytes.remaining(),
                rows,
                block.rows(),
                same ? entries.getLast().columns() : columns));
        rows += block.rows();
        try {
            while (bytes.hasRemaining()) {
                length += channel.write(bytes, length);
            }
        } catch (IOException e) {
            throw failure(e);
        }
    }

    int blocks() {
        return entries.size();
    }

    long firstRow(int block) {
        return entries.get(block).firstRow();
    }

    /** Fills one element for each of the file's columns, and returns the number of rows. */
    int read(int block, CellColumn[] cells) {
        Entry entry = entries.get(block);
        if (buffer.capacity() < entry.length()) {
            buffer = ByteBuffer.allocate(entry.length() + entry.length() / 4);
        }
        ByteBuffer in = fill(buffer.clear().limit(entry.length()), entry.offset());
        in.position(Integer.BYTES + in.getInt(0) * Long.BYTES);
        if (entry.columns().length < cells.length) {
            for (CellColumn column : cells) {
                column.clear();
            }
        }
        for (int column : entry.columns()) {
            cells[column].readFrom(in);
        }
        return entry.rows();
    }

    long line(long row) {
        int low = 0;
        for (int high = entries.size() - 1; low < high; ) {
            int middle = (low + high + 1) >>> 1;
            if (firstRow(middle) <= row) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        Entry entry = entries.get(low);
        int index = (int) (row - entry.firstRow());
        ByteBuffer in = fill(
                ByteBuffer.allocate(Math.min(entry.length(), Integer.BYTES + entry.rows() * Long.BYTES)),
                entry.offset());
        return in.getInt() == 1 ? in.getLong() + index : in.getLong(Integer.BYTES + index * Long.BYTES);
    }

    private ByteBuffer fill(ByteBuffer target, long offset) {
        try {
            while (target.hasRemaining()) {
                if (channel.read(target, offset + target.position()) < 0) {
                    throw new EOFException("it has been cut short");
                }
            }
            return target.flip().order(ByteOrder.LITTLE_ENDIAN);
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private FormatException failure(IOException cause) {
        return new FormatException(file.name() + ": cannot use a scratch file: " + cause, cause);
    }

    @Override
    public void close() {
        try {
            channel.close();
        } catch (IOException e) {
            throw failure(e);
        }
    }
}
