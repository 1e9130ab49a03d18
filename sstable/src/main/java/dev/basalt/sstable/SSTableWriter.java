package dev.basalt.sstable;

import static java.util.Objects.requireNonNull;

import dev.basalt.core.EntryCursor;
import dev.basalt.core.Keys;
import dev.basalt.core.Mutation;
import dev.basalt.core.RangeSet;
import dev.basalt.core.SortedFileWriter;
import dev.basalt.core.io.ByteWriter;
import dev.basalt.core.io.FileOutput;
import dev.basalt.core.row.RowCodec;
import dev.basalt.model.Limits;
import java.util.Arrays;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** Writes one SSTable, from one thread. The caller creates the output, and closes it. */
public final class SSTableWriter implements SortedFileWriter {
    /** A block that lies in one page costs a get one read of the disk, or one walk of the page table. */
    private static final int PAGE_BYTES = 4 << 10;
    /** With less than this left of a page, a block runs on to the end of the next. */
    private static final int MIN_ROOM_BYTES = 2 << 10;
    /** Only blocks are compressed, so a compressed file keeps longer values in them. */
    private static final int COMPRESSED_INLINE_BYTES = 32 << 10;

    private static final int PIECE_BYTES = 64 << 10;

    private final FileOutput out;
    private final boolean compress;
    private final int inlineBytes;
    private final BlockBuilder block = new BlockBuilder(Block.DATA_HEAD_BYTES);
    private final IndexWriter index = new IndexWriter();
    private final ByteWriter lastKey = new ByteWriter();
    private final ByteWriter encoded = new ByteWriter();
    private final ByteWriter scratch = new ByteWriter();
    private RangeSet deletes = RangeSet.EMPTY;
    private RowCodec codec = RowCodec.RAW;
    /** Of the latest block, and null before the first. */
    private byte @Nullable [] separator;

    private boolean finished;

    /** With {@code compress}, each data block that zstd can shrink is stored so. */
    public SSTableWriter(FileOutput out, boolean compress) {
        this.out = out;
        this.compress = compress;
        inlineBytes = compress ? COMPRESSED_INLINE_BYTES : Entry.SMALL_VALUE_BYTES;
    }

    /** Sets the ranges that the file deletes from older runs, at any time before {@link #finish()}. */
    public void setRangeDeletes(RangeSet deletes) {
        checkUnfinished();
        this.deletes = deletes;
    }

    /** Records the rows' schema, for a file that is to be read with no manifest beside it. */
    public void setCodec(RowCodec codec) {
        checkUnfinished();
        this.codec = codec;
    }

    @Override
    public void add(EntryCursor entry) {
        checkUnfinished();
        byte[] key = entry.key();
        int keyLength = entry.keyLength();
        Limits.check(keyLength, Limits.KEY_BYTES, "bytes in a key");
        Limits.check(entry.valueLength(), Limits.VALUE_BYTES, "bytes in a value");
        if (separator != null && Keys.compare(lastKey.array(), lastKey.length(), key, keyLength) >= 0) {
            throw new IllegalArgumentException("an SSTable's keys must ascend strictly");
        }
        boolean large = entry.valueLength() > inlineBytes;
        int payloadBytes = (entry.expiresAt() == Mutation.NEVER ? 0 : Long.BYTES)
                + (large ? Extent.BYTES : Math.max(0, entry.valueLength()));
        if (block.count() == DataBlocks.MAX_ENTRIES
                || (block.count() > 0 && block.bytesWith(key, keyLength, payloadBytes) > roomBytes())) {
            writeBlock();
        }
        if (block.count() == 0) {
            separator = Arrays.copyOf(key, separator == null ? keyLength : distinguishingLength(key, keyLength));
        }
        lastKey.clear();
        lastKey.raw(key, 0, keyLength);
        index.addKey(key, keyLength);
        addToBlock(entry, large);
    }

    private int roomBytes() {
        int rest = PAGE_BYTES - (compress ? 0 : (int) (out.position() % PAGE_BYTES));
        return rest < MIN_ROOM_BYTES ? rest + PAGE_BYTES : rest;
    }

    /** The length of the key's shortest prefix that sorts above the last key. */
    private int distinguishingLength(byte[] key, int keyLength) {
        return Arrays.mismatch(lastKey.array(), 0, lastKey.length(), key, 0, keyLength) + 1;
    }

    private void addToBlock(EntryCursor entry, boolean large) {
        if (entry.isTombstone()) {
            block.add(entry.key(), entry.keyLength(), Entry.TOMBSTONE);
            return;
        }
        int length = entry.valueLength();
        boolean expires = entry.expiresAt() != Mutation.NEVER;

        ByteWriter payload =
                block.add(entry.key(), entry.keyLength(), (expires ? Entry.EXPIRES : 0) | (large ? Entry.LARGE : 0));
        if (expires) {
            payload.fixedLong(entry.expiresAt());
        }
        if (large) {
            writeLargeValue(entry).writeTo(payload);
        } else {
            int at = payload.extend(length);
            entry.readValue(0, payload.array(), at, length);
        }
    }

    private Extent writeLargeValue(EntryCursor entry) {
        long offset = out.position();
        int length = entry.valueLength();
        scratch.clear();
        int at = scratch.extend(Math.min(length, PIECE_BYTES));
        CRC32C crc = new CRC32C();
        for (int done = 0; done < length; done += PIECE_BYTES) {
            int piece = Math.min(length - done, PIECE_BYTES);
            entry.readValue(done, scratch.array(), at, piece);
            crc.update(scratch.array(), at, piece);
            out.write(scratch.array(), at, piece);
        }
        return new Extent(offset, length, (int) crc.getValue());
    }

    private void writeBlock() {
        int count = block.count();
        block.finishInto(encoded, compress || finished ? 0 : roomBytes());
        ByteWriter stored = compress ? Compression.shorter(encoded, scratch) : encoded;
        index.addBlock(requireNonNull(separator), Extent.append(out, stored), count);
    }

    @Override
    public long bytes() {
        return finished ? out.position() : out.position() + block.pendingBytes() + index.bytes();
    }

    @Override
    public void finish() {
        checkUnfinished();
        finished = true;
        if (block.count() > 0) {
            writeBlock();
        }
        out.finish(index.finish(out, compress, deletes, codec).encode());
    }

    private void checkUnfinished() {
        if (finished) {
            throw new IllegalStateException("the SSTable is finished");
        }
    }
}
