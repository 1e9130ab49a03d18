package dev.basalt.sstable;

import static java.util.Objects.requireNonNull;

import dev.basalt.core.EntryCursor;
import dev.basalt.core.Keys;
import dev.basalt.core.Mutation;
import dev.basalt.core.RangeSet;
import dev.basalt.core.SortedFileWriter;
import dev.basalt.core.io.ByteWriter;
import dev.basalt.core.io.FileOutput;
import dev.basalt.model.Limits;
import java.util.Arrays;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** Writes one SSTable, from one thread. The caller creates the output, and closes it. */
public final class SSTableWriter implements SortedFileWriter {
    /** A block ends with the entry that brings its keys and payloads to this size. */
    private static final int BLOCK_BYTES = 4 << 10;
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
        if (block.count() == 0) {
            separator = Arrays.copyOf(key, separator == null ? keyLength : distinguishingLength(key, keyLength));
        }
        lastKey.clear();
        lastKey.raw(key, 0, keyLength);
        index.addKey(key, keyLength);
        addToBlock(entry);
        if (block.pendingBytes() >= BLOCK_BYTES || block.count() == DataBlocks.MAX_ENTRIES) {
            writeBlock();
        }
    }

    /** The length of the key's shortest prefix that sorts above the last key. */
    private int distinguishingLength(byte[] key, int keyLength) {
        return Arrays.mismatch(lastKey.array(), 0, lastKey.length(), key, 0, keyLength) + 1;
    }

    private void addToBlock(EntryCursor entry) {
        if (entry.isTombstone()) {
            block.add(entry.key(), entry.keyLength(), Entry.TOMBSTONE);
            return;
        }
        int length = entry.valueLength();
        boolean expires = entry.expiresAt() != Mutation.NEVER;
        boolean large = length > inlineBytes;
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
        block.finishInto(encoded);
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
        out.finish(index.finish(out, compress, deletes).encode());
    }

    private void checkUnfinished() {
        if (finished) {
            throw new IllegalStateException("the SSTable is finished");
        }
    }
}
