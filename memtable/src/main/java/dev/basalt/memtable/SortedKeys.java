package dev.basalt.memtable;

import java.util.Arrays;

/** The keys of a node that is being built: their common prefix, their heads after it, and an entry for each. */
final class SortedKeys {
    final Versions versions;
    final byte[] prefix;
    final long[] heads;
    /** See {@link Leaf#version}. */
    final long[] entries;

    SortedKeys(Versions versions, byte[] prefix, long[] heads, long[] entries) {
        this.versions = versions;
        this.prefix = prefix;
        this.heads = heads;
        this.entries = entries;
    }

    static SortedKeys none(Versions versions) {
        return new SortedKeys(versions, new byte[0], new long[0], new long[0]);
    }

    /** Reads the heads of entries that are in key order and all begin with the prefix. */
    static SortedKeys of(Versions versions, byte[] prefix, long[] entries) {
        long[] heads = new long[entries.length];
        for (int i = 0; i < heads.length; i++) {
            heads[i] = Node.shorten(versions.head(Leaf.version(entries[i]), prefix.length));
        }
        return new SortedKeys(versions, prefix, heads, entries);
    }

    int size() {
        return entries.length;
    }

    SortedKeys slice(int from, int to) {
        return new SortedKeys(
                versions, prefix, Arrays.copyOfRange(heads, from, to), Arrays.copyOfRange(entries, from, to));
    }

    /** Takes the longest prefix there is, but only if heads tie: new heads cost a cache miss each. */
    SortedKeys sharpened() {
        for (int i = 1; i < size(); i++) {
            if (heads[i - 1] == heads[i]) {
                byte[] first = versions.key(Leaf.version(entries[0]));
                int common = Arrays.mismatch(first, versions.key(Leaf.version(entries[size() - 1])));
                return common == prefix.length ? this : of(versions, Arrays.copyOf(first, common), entries);
            }
        }
        return this;
    }

    /** Shortens the prefix until {@code key} begins with it too. */
    SortedKeys admitting(byte[] key) {
        int common = Arrays.mismatch(prefix, key);
        return common < 0 || common == prefix.length ? this : of(versions, Arrays.copyOf(prefix, common), entries);
    }

    SortedKeys with(int rank, long version) {
        SortedKeys wide = admitting(versions.key(version));
        long head = Node.shorten(versions.head(version, wide.prefix.length));
        return new SortedKeys(
                versions, wide.prefix, inserted(wide.heads, rank, head), inserted(entries, rank, version));
    }

    private long[] inserted(long[] values, int index, long value) {
        long[] longer = Arrays.copyOf(values, size() + 1);
        System.arraycopy(values, index, longer, index + 1, size() - index);
        longer[index] = value;
        return longer;
    }
}
