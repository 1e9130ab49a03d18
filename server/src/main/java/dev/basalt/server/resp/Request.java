package dev.basalt.server.resp;

/**
 * A command's name and arguments.
 *
 * @param bytes about how much of the heap they take
 */
@SuppressWarnings("ArrayRecordComponent") // The arrays are handed on to the store, with no copy.
public record Request(byte[][] words, long bytes) {
    /** An array's header and padding, and the reference to it. */
    static final int BYTES_PER_WORD = 32;
}
