package dev.basalt.bench.side;

/** One thread's handle to a table of bytes. Reads copy into the caller's buffers, which must be large enough. */
public interface Keyspace {
    int ABSENT = -1;

    void put(byte[] key, byte[] value);

    void delete(byte[] key);

    /** Adds a put to the batch that {@link #commit} writes. */
    void stage(byte[] key, byte[] value);

    void commit();

    /** Returns the value's length, or {@link #ABSENT}. */
    int get(byte[] key, byte[] value);

    /** Ascends from a key, in a view of the table as it is now. */
    Scan scan(byte[] from);

    /** Descends from the last key. */
    Scan scanReverse();

    /** A walk over entries. */
    interface Scan extends AutoCloseable {
        /** Copies the next entry and returns its value's length, or {@link #ABSENT} at the end. */
        int next(byte[] key, byte[] value);

        @Override
        void close();
    }
}
