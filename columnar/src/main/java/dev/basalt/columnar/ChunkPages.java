package dev.basalt.columnar;

import dev.basalt.columnar.encoding.PageCheck;
import dev.basalt.core.io.ByteWriter;
import dev.basalt.core.io.MappedFile;
import java.util.zip.CRC32C;

/**
 * The checksums of a chunk's bulk of strings, one for each page of the file that it lies in, so that a get need not read
 * megabytes to trust one value. They open the chunk, and the bulk ends it. Any thread may call.
 */
final class ChunkPages implements PageCheck {
    private static final int PAGE_BYTES = 4096;
    /** A shorter bulk comes from disk about as quickly as one page does. */
    private static final int MIN_BULK_BYTES = 4 * PAGE_BYTES;

    private final MappedFile file;
    private final long checksumsAt;
    private final long bulkAt;
    private final int bulkBytes;
    private final String what;
    /** Threads race on these bits. A lost update only has a page checked twice. */
    private final long[] checked;

    ChunkPages(MappedFile file, ChunkEntry entry, String what) {
        this.file = file;
        this.what = what;
        checksumsAt = entry.offset();
        bulkAt = entry.offset() + entry.headBytes();
        bulkBytes = entry.pagedBytes();
        checked = new long[count(bulkBytes) / Long.SIZE + 1];
    }

    /** How much of a bulk of this size is checked by the page. */
    static int pagedBytes(int bulkBytes) {
        return bulkBytes < MIN_BULK_BYTES ? 0 : bulkBytes;
    }

    static int checksumBytes(int pagedBytes) {
        return count(pagedBytes) * Integer.BYTES;
    }

    /** Enough wherever in a page the bulk begins, which depends on this very count. */
    private static int count(int pagedBytes) {
        return pagedBytes == 0 ? 0 : pagedBytes / PAGE_BYTES + 2;
    }

    /** Where in the bulk a page begins. */
    private static int start(int page, long bulkAt, int bulkBytes) {
        return Math.clamp((long) page * PAGE_BYTES - bulkAt % PAGE_BYTES, 0, bulkBytes);
    }

    /** The checksums of the last {@code pagedBytes} of {@code values}, which will lie in the file from {@code bulkAt}. */
    static ByteWriter checksums(byte[] values, int pagedBytes, long bulkAt) {
        ByteWriter out = new ByteWriter();
        for (int page = 0; page < count(pagedBytes); page++) {
            int from = start(page, bulkAt, pagedBytes);
            CRC32C crc = new CRC32C();
            crc.update(values, values.length - pagedBytes + from, start(page + 1, bulkAt, pagedBytes) - from);
            out.fixedInt((int) crc.getValue());
        }
        return out;
    }

    @Override
    public boolean check(int from, int length, boolean alone) {
        int shifted = from + (int) (bulkAt & (PAGE_BYTES - 1));
        int last = (shifted + length - 1) / PAGE_BYTES;
        for (int page = shifted / PAGE_BYTES; page <= last; page++) {
            if ((checked[page >>> 6] & (1L << page)) == 0) {
                checkPages(page, last, alone);
                return true;
            }
        }
        return false;
    }

    void checkAll() {
        checkPages(0, count(bulkBytes) - 1, false);
    }

    private void checkPages(int first, int last, boolean alone) {
        int from = start(first, bulkAt, bulkBytes);
        if (alone) {
            file.prefetch(bulkAt + from, (long) start(last + 1, bulkAt, bulkBytes) - from);
        }
        for (int page = first; page <= last; page++) {
            int to = start(page + 1, bulkAt, bulkBytes);
            int expected = file.segment().get(MappedFile.INT, checksumsAt + (long) page * Integer.BYTES);
            file.check(bulkAt + from, to - from, expected, what);
            checked[page >>> 6] |= 1L << page;
            from = to;
        }
    }
}
