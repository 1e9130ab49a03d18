package dev.basalt.columnar.encoding;

/** Vouches for parts of a sequence's {@linkplain StringValues#bulkBytes() bulk}, before they are read. */
public interface PageCheck {
    /** For a bulk that was checked with the rest of its chunk. */
    PageCheck NONE = (_, _, _) -> false;

    /**
     * Throws if some bytes, counted from the start of the bulk, are damaged. Returns whether any had to be checked now.
     *
     * @param alone whether they should come from disk without the kernel's read-ahead
     */
    boolean check(int from, int length, boolean alone);
}
