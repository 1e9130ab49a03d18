package dev.basalt.columnar.encoding;

/**
 * What the writer favours. Each encoding that is slower to read has a price in bits a row, and is chosen only if it saves
 * more than that.
 */
public enum Aim {
    SPEED(1),
    /** For a file so small that scanning it takes microseconds in any encoding. */
    SIZE(1.0 / 16),
    /** For a chunk that a scan is waiting for: nothing is worth trying but packing and a dictionary of strings. */
    HASTE(1 << 16);

    private final double shareOfPrice;

    Aim(double shareOfPrice) {
        this.shareOfPrice = shareOfPrice;
    }

    /** What a price of {@code bits} for each of some rows comes to, in bytes. */
    double price(double bits, int rows) {
        return shareOfPrice * bits * rows / Byte.SIZE;
    }
}
