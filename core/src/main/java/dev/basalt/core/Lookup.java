package dev.basalt.core;

import dev.basalt.core.row.Cells;
import dev.basalt.core.row.RowCodec;
import dev.basalt.core.row.RowFormat;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** One get on its way through the sources: the key, its hash once needed, and the answer. For one thread. */
public final class Lookup {
    private static final byte[] NO_BUFFER = {};

    private final byte[] key;
    private long hash;
    private byte @Nullable [] filterSeeds;
    private @Nullable RowCodec codec;
    private @Nullable Cells cells;
    private @Nullable Cells reusable;
    private byte[] value;
    private int valueLength = -1;
    private long expiresAt = Mutation.NEVER;

    /** The value will come in an array of exactly its length. */
    public Lookup(byte[] key) {
        this(key, NO_BUFFER);
    }

    /** The value will come at the start of {@code buffer} if it fits, and otherwise in an array of its own. */
    public Lookup(byte[] key, byte[] buffer) {
        this.key = key;
        this.value = buffer;
    }

    /** For a caller that wants cells of this codec. A source that holds them by column need not encode a value. */
    public Lookup(byte[] key, RowCodec codec) {
        this(key, NO_BUFFER);
        this.codec = codec;
    }

    /** As {@link #Lookup(byte[], RowCodec)} for one of many, which may overwrite the buffer and the cells of the last. */
    public Lookup(byte[] key, RowCodec codec, byte[] buffer, Cells reusable) {
        this(key, buffer);
        this.codec = codec;
        this.reusable = reusable;
    }

    public byte[] key() {
        return key;
    }

    public long hash() {
        if (hash == 0) {
            hash = Keys.hash(key, key.length);
        }
        return hash;
    }

    /** What Bloom filters derive from {@link #hash()}. It is the same for them all, so only the first pays for it. */
    public byte[] filterSeeds(LongFunction<byte[]> derive) {
        if (filterSeeds == null) {
            filterSeeds = derive.apply(hash());
        }
        return filterSeeds;
    }

    /** Called by the source that holds the value, which then copies it to the start of the returned array. */
    public byte[] found(int length, long expiresAt) {
        if (value.length < length) {
            value = new byte[length];
        }
        this.valueLength = length;
        this.expiresAt = expiresAt;
        return value;
    }

    /** The codec whose cells {@link #foundCells} takes, if any. */
    public @Nullable RowCodec codec() {
        return codec;
    }

    /** In place of {@link #found}. The cells are the lookup's from now on. */
    public void foundCells(Cells row, long expiresAt) {
        this.cells = row;
        this.valueLength = 0;
        this.expiresAt = expiresAt;
    }

    /** The row that was found, under the newest schema of {@code format}. */
    public Cells cells(RowFormat format) {
        if (cells == null) {
            cells = reusable != null ? reusable : format.current().newCells();
            format.read(key, key.length, value, valueLength, cells);
        }
        return cells;
    }

    /** False until a source has found a value, expired or not; so also false for a deleted key. */
    public boolean hasValue() {
        return valueLength >= 0;
    }

    public byte[] value() {
        return value;
    }

    public int valueLength() {
        return valueLength;
    }

    public long expiresAt() {
        return expiresAt;
    }
}
